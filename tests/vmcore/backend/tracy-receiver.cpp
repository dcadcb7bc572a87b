// Connects to a Tracy client on a loopback port as Tracy's viewer does, and prints what it is sent
// until the client ends. The messages' layouts come from Tracy's own headers.
#include <common/TracyProtocol.hpp>
#include <common/TracyQueue.hpp>
#include <lz4.h>

#include <arpa/inet.h>
#include <sys/socket.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace
{

using tracy::QueueType;

void require(bool holds, const char *what)
{
    if (holds)
        return;
    std::fprintf(stderr, "tracy-receiver: cannot %s\n", what);
    std::exit(1);
}

class Connection
{
  public:
    explicit Connection(uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM, 0))
    {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(port);
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        require(connect(socket_, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0,
                "connect");
        write(tracy::HandshakeShibboleth);
        write(uint32_t{tracy::ProtocolVersion});
        require(read<tracy::HandshakeStatus>() == tracy::HandshakeWelcome, "shake hands");
        if (read<tracy::WelcomeMessage>().flags & tracy::WelcomeFlag::OnDemand)
            read<tracy::OnDemandPayloadMessage>();
    }

    void ask(tracy::ServerQuery query, uint64_t pointer = 0)
    {
        write(tracy::ServerQueryPacket{query, pointer, 0});
    }

    // The next bytes of the decompressed stream.
    std::string take(size_t size)
    {
        while (stream_.size() - taken_ < size)
            read_frame();
        taken_ += size;
        return stream_.substr(taken_ - size, size);
    }

    template <typename T> T take(size_t size = sizeof(T))
    {
        T value{};
        std::memcpy(&value, take(size).data(), size);
        return value;
    }

  private:
    template <typename T> void write(const T &value)
    {
        require(send(socket_, &value, sizeof value, MSG_NOSIGNAL) == sizeof value, "send");
    }

    void read(void *buffer, size_t size)
    {
        require(recv(socket_, buffer, size, MSG_WAITALL) == static_cast<ssize_t>(size), "receive");
    }

    template <typename T> T read()
    {
        T value;
        read(&value, sizeof value);
        return value;
    }

    // Each frame is compressed against those before it.
    void read_frame()
    {
        std::vector<char> packed(read<tracy::lz4sz_t>()), frame(tracy::TargetFrameSize);
        read(packed.data(), packed.size());
        int size = LZ4_decompress_safe_usingDict(packed.data(), frame.data(), packed.size(),
                                                 frame.size(), stream_.data(), stream_.size());
        require(size >= 0, "decompress");
        stream_.append(frame.data(), size);
    }

    int socket_;
    std::string stream_;
    size_t taken_ = 0;
};

class Receiver
{
  public:
    explicit Receiver(uint16_t port) : client_(port)
    {
    }

    void run()
    {
        while (!client_ended_ || names_awaited_ > 0)
            receive();
        require(open_zones_.empty(), "find the end of every zone");
        client_.ask(tracy::ServerQueryTerminate);
    }

  private:
    void receive()
    {
        auto type = client_.take<QueueType>();
        size_t size = tracy::QueueDataSize[static_cast<size_t>(type)] - sizeof type;
        std::string bytes = static_cast<char>(type) + client_.take(size);
        tracy::QueueItem item{};
        std::memcpy(&item, bytes.data(), bytes.size());
        if (type == QueueType::SingleStringData || type == QueueType::SecondStringData ||
            type >= QueueType::StringData)
            string_ = client_.take(client_.take<uint16_t>());
        handle(item);
    }

    void handle(const tracy::QueueItem &item)
    {
        switch (item.hdr.type) {
        case QueueType::ZoneValidation:
            zone_id_ = item.zoneValidation.id;
            break;
        case QueueType::ZoneBeginAllocSrcLoc:
            open_zones_.push_back(zone_id_);
            print_begin();
            break;
        case QueueType::ZoneText:
            require_innermost();
            std::printf("text %s\n", string_.c_str());
            break;
        case QueueType::ZoneEnd:
            require_innermost();
            open_zones_.pop_back();
            std::puts("end");
            break;
        case QueueType::Message:
            std::printf("message %s\n", string_.c_str());
            std::fflush(stdout);
            break;
        case QueueType::PlotConfig:
            std::printf("plot format %d\n", item.plotConfig.type);
            client_.ask(tracy::ServerQueryPlotName, item.plotConfig.name);
            names_awaited_++;
            break;
        case QueueType::PlotDataInt:
            std::printf("plot %" PRId64 "\n", item.plotDataInt.val);
            break;
        case QueueType::PlotName:
            std::printf("plot name %s\n", string_.c_str());
            names_awaited_--;
            break;
        case QueueType::Terminate:
            client_ended_ = true;
            break;
        default:
            break;
        }
    }

    // The viewer drops the whole capture when this does not hold.
    void require_innermost() const
    {
        require(!open_zones_.empty() && open_zones_.back() == zone_id_, "nest the zones");
    }

    // A source location is a colour, a line, then the function, the file and the name.
    void print_begin() const
    {
        uint32_t colour_and_line[2];
        std::memcpy(colour_and_line, string_.data(), sizeof colour_and_line);
        const char *function = string_.c_str() + sizeof colour_and_line;
        const char *file = function + std::strlen(function) + 1;
        const char *name = file + std::strlen(file) + 1;
        std::printf("begin %s at %s:%" PRIu32 " #%06" PRIx32 "\n", name, file, colour_and_line[1],
                    colour_and_line[0]);
    }

    Connection client_;
    std::string string_;
    std::vector<uint32_t> open_zones_;
    uint32_t zone_id_ = 0;
    int names_awaited_ = 0;
    bool client_ended_ = false;
};

} // namespace

int main(int argc, char **argv)
{
    require(argc == 2, "run without a port");
    Receiver(std::atoi(argv[1])).run();
}
