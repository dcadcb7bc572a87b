/* The intermediate code: blocks of three-address instructions over typed values.
 *
 * It is not in SSA form: a value may have several definitions. But from the end of stack analysis
 * on, every path to a use passes a definition, so a value's only definition dominates its uses.
 *
 * All instructions of a block share its exception handlers. A value that a handler needs counts as
 * live throughout the block. No value ever points into the middle of an object. */
#ifndef VM_JIT_IR_H
#define VM_JIT_IR_H

#include "classfile/class.h"
#include "jit/vector.h"

/* In the order in which the instruction set lists its typed variants. */
enum ir_kind { KIND_INT, KIND_LONG, KIND_FLOAT, KIND_DOUBLE, KIND_REF, KIND_COUNT };

/* In the order of the `if` instructions. Flipping bit 0 negates one. */
enum ir_condition { COND_EQ, COND_NE, COND_LT, COND_GE, COND_GT, COND_LE };

enum ir_trait {
    PURE = 1,   /* Does nothing but give its result. */
    THROWS = 2, /* May leave through a handler, and never comes back from the runtime. */
    SLOW = 4,   /* Has a rare path that calls the runtime, which may collect or throw. */
    CALLS = 8   /* Always calls, which clobbers every register. */
};

/* a, b, c and d are the operands, in order. */
#define IR_OPS(X)                                                                 \
    X(PARAMETER, PURE) /* The argument at position `offset`. These come first. */ \
    X(MOVE, PURE)                                                                 \
    X(ADD, PURE)                                                                  \
    X(SUB, PURE)                                                                  \
    X(MUL, PURE)                                                                  \
    X(DIV, PURE) /* An integer b is not zero, here and in REM. */                 \
    X(REM, PURE)                                                                  \
    X(NEG, PURE)                                                                  \
    X(SHL, PURE)                                                                  \
    X(SHR, PURE)                                                                  \
    X(USHR, PURE)                                                                 \
    X(AND, PURE)                                                                  \
    X(OR, PURE)                                                                   \
    X(XOR, PURE)                                                                  \
    X(SQRT, PURE)                                                                 \
    X(ABS, PURE)                                                                  \
    X(CONVERT, PURE) /* The number a, as the kind of the result. */               \
    X(NARROW, PURE)  /* The int a, cut to `type`. */                              \
    X(BITCAST, PURE) /* The bits of a, as the kind of the result. */              \
    X(COMPARE, PURE) /* -1, 0 or 1; `offset` if a and b are unordered. */         \
    X(SELECT, PURE)  /* a `condition` b ? c : d */                                \
    X(LOAD, PURE)    /* The `type` at a + b * `scale` + `offset`. */              \
    X(STORE, 0)      /* Puts c there. */                                          \
    X(ARRAY_LENGTH, PURE)                                                         \
    X(FENCE, 0) /* With a `link`, only if its field is volatile. */               \
    X(CHECK_NULL, THROWS)                                                         \
    X(CHECK_ZERO, THROWS)                                                         \
    X(CHECK_BOUNDS, THROWS) /* Of the array a and the index b. */                 \
    X(CHECK_STORE, SLOW)    /* That the array a may hold b. */                    \
    X(CHECK_CAST, SLOW)     /* Of a to the class of `link`. */                    \
    X(INSTANCE_OF, SLOW)                                                          \
    X(NEW, SLOW)       /* Of the class a. */                                      \
    X(NEW_ARRAY, SLOW) /* Of the array class a and the length b. */               \
    X(LOCK, SLOW)                                                                 \
    X(UNLOCK, SLOW)                                                               \
    X(LINK, SLOW)    /* The value of `link`, which it resolves if need be. */     \
    X(POLL, SLOW)    /* A safepoint. */                                           \
    X(CALL, CALLS)   /* Of `method`, or of the last operand, from `link`. */      \
    X(CALL_C, CALLS) /* Of `function`. */                                         \
    X(CATCH, 0)      /* The exception. It opens a landing block. */               \
    X(JUMP, 0)       /* This and the rest end a block. */                         \
    X(BRANCH, 0)     /* To successor 0 if a `condition` b, else to 1. */          \
    X(SWITCH, 0)     /* To successor n if a is `keys[n]`, else to the last. */    \
    X(RETURN, 0)                                                                  \
    X(THROW, THROWS)                                                              \
    X(UNREACHABLE, 0)

#define IR_OP_CONSTANT(name, traits) IR_##name,
enum ir_op { IR_OPS(IR_OP_CONSTANT) IR_OP_COUNT };

extern const uint8_t ir_traits[IR_OP_COUNT];

#define NO_REGISTER (-1)
#define NO_SLOT (-1)

struct ir_value {
    enum ir_kind kind;
    uint32_t id;  /* Its index in graph.values. Constants have none. */
    int64_t bits; /* Of a constant. An int is sign-extended, a float zero-extended. */
    bool is_constant;
    bool is_variable; /* A local variable, or a stack entry where paths join. */
    bool is_shared;   /* More than one stack entry or local may stand for it. */
    bool is_pinned;   /* In the frame for the whole call, and left out of liveness. */

    uint32_t definition_count; /* These three are set by ir_count_references(). */
    uint32_t use_count;
    struct ir_insn *definition; /* The last one. */

    /* Its home, from register allocation. A value in a register has a slot too if it must survive
     * a call; the slot is written before each call, or else after each definition. */
    int32_t slot;
    int8_t reg;
    bool is_saved_when_defined;
};

/* An inlined call. It outlives the compilation, for stack traces. */
struct inline_scope {
    struct method *method;
    const struct inline_scope *caller; /* NULL if that is the compiled method itself. */
    int32_t caller_bci;
};

struct position {
    const struct inline_scope *scope;
    int32_t bci;
};

typedef VECTOR(struct ir_value *) value_vector;
typedef VECTOR(struct ir_block *) block_vector;

/* What the runtime may do to the frame during an instruction, and what must be ready for it. */
struct stack_map {
    value_vector saved; /* The live values that are in registers. */
    uint32_t roots;     /* An index into compilation.roots. */
};

struct ir_insn {
    enum ir_op op;
    enum ir_condition condition;
    enum type_kind type;
    uint8_t scale;
    bool if_unordered;  /* Whether a BRANCH goes to successor 0 when it compares a NaN. */
    bool is_dispatched; /* Whether a CALL selects its method by the receiver. */
    bool is_non_null;   /* Whether the result is known not to be null. */
    bool is_redundant;  /* A check that is proven to pass. */
    uint16_t operand_count;
    int32_t offset;
    uint32_t number; /* From register allocation: its place in the method. */

    struct ir_value *result;
    struct ir_value **operands;
    struct link *link;
    union {
        struct method *method;
        native_function *function;
        const int32_t *keys; /* Ascending. */
    };

    struct position position;
    struct stack_map *map;
    struct ir_insn *previous;
    struct ir_insn *next;
};

struct ir_block {
    uint32_t id; /* Below graph.block_count. */
    struct ir_block *next;
    struct ir_insn *first;
    struct ir_insn *last;

    block_vector successors;
    block_vector landings;     /* Where its exceptions may go. */
    block_vector predecessors; /* Of a landing: the blocks that it guards. */
    value_vector live_in;

    uint32_t loop_depth;
    bool is_landing;
    bool is_cold; /* Expected to run rarely, if ever. */
    bool is_reachable;
};

struct graph {
    struct arena arena;
    struct ir_block *entry; /* The first in the list of blocks. Nothing jumps to it. */
    uint32_t block_count;
    value_vector values;
};

#define EACH_BLOCK(block, graph) \
    for (struct ir_block * (block) = (graph)->entry; (block); (block) = (block)->next)
#define EACH_INSN(insn, block) \
    for (struct ir_insn * (insn) = (block)->first; (insn); (insn) = (insn)->next)
#define EACH_INSN_BACKWARDS(insn, block) \
    for (struct ir_insn * (insn) = (block)->last; (insn); (insn) = (insn)->previous)

struct ir_value *ir_new_value(struct graph *graph, enum ir_kind kind);
struct ir_value *ir_constant(struct graph *graph, enum ir_kind kind, int64_t bits);
struct ir_insn *ir_new_insn(struct graph *graph, enum ir_op op, unsigned operand_count);
struct ir_insn *ir_new_move(struct graph *graph, struct ir_value *to, struct ir_value *from);

/* With a NULL `after` the new block is the entry. */
struct ir_block *ir_new_block(struct graph *graph, struct ir_block *after);

/* With a NULL `before` it appends. */
void ir_insert(struct ir_block *block, struct ir_insn *before, struct ir_insn *insn);

/* The instruction keeps its own links, so a walk over the block may go on from it. */
void ir_remove(struct ir_block *block, struct ir_insn *insn);

/* Drops the blocks that nothing reaches, and lists the predecessors of the others. */
void ir_connect_blocks(struct graph *graph);

/* The blocks in order, for a walk from the last to the first. */
block_vector ir_list_blocks(struct graph *graph);

void ir_count_references(struct graph *graph);

/* Fills in every block's `live_in`, in time linear in the size of the answer. */
void ir_find_liveness(struct graph *graph);

enum ir_kind ir_kind_of(enum type_kind type);

/* A method's arguments start with its receiver, if it has one. */
unsigned ir_argument_count(const struct method *method);
enum ir_kind ir_argument_kind(const struct method *method, unsigned index);

/* The condition that holds of b and a when this one holds of a and b. */
enum ir_condition ir_mirror(enum ir_condition condition);

static inline enum ir_condition ir_negate(enum ir_condition condition)
{
    return condition ^ 1;
}

static inline bool ir_is_floating(enum ir_kind kind)
{
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

/* Whether liveness and register allocation follow the value, which may be NULL. */
static inline bool ir_is_tracked(const struct ir_value *value)
{
    return value && !value->is_constant && !value->is_pinned;
}

/* The only definition of a value, or NULL. */
static inline struct ir_insn *ir_sole_definition(const struct ir_value *value)
{
    return ir_is_tracked(value) && value->definition_count == 1 ? value->definition : NULL;
}

#endif
