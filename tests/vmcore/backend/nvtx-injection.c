/* A tool that NVTX loads from NVTX_INJECTION64_PATH, as it does Nsight's. It prints what it is
 * sent. Its handles are the names themselves. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <inttypes.h>
#include <stdio.h>

static const char *categories[8];

static nvtxDomainHandle_t create_domain(const char *name)
{
    return (nvtxDomainHandle_t)name;
}

static nvtxStringHandle_t register_string(nvtxDomainHandle_t domain, const char *string)
{
    (void)domain;
    return (nvtxStringHandle_t)string;
}

static void name_category(nvtxDomainHandle_t domain, uint32_t category, const char *name)
{
    (void)domain;
    categories[category] = name;
}

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    int registered = range->messageType == NVTX_MESSAGE_TYPE_REGISTERED;
    printf("push %s in %s", registered ? (const char *)range->message.registered : "?",
           (const char *)domain);
    if (range->colorType == NVTX_COLOR_ARGB)
        printf(" #%08" PRIx32, range->color);
    putchar('\n');
    return 0;
}

static int pop(nvtxDomainHandle_t domain)
{
    printf("pop in %s\n", (const char *)domain);
    return 0;
}

static void mark(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
{
    (void)domain;
    printf("%s %s", categories[event->category], event->message.ascii);
    if (event->payloadType == NVTX_PAYLOAD_TYPE_INT64)
        printf(" %" PRId64, event->payload.llValue);
    putchar('\n');
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table)
{
    const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table = NULL;
    unsigned size = 0;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size))
        return 0;
    *table[NVTX_CBID_CORE2_DomainCreateA] = (NvtxFunctionPointer)create_domain;
    *table[NVTX_CBID_CORE2_DomainRegisterStringA] = (NvtxFunctionPointer)register_string;
    *table[NVTX_CBID_CORE2_DomainNameCategoryA] = (NvtxFunctionPointer)name_category;
    *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
    *table[NVTX_CBID_CORE2_DomainMarkEx] = (NvtxFunctionPointer)mark;
    return 1;
}
