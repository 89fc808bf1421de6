#include "core/protocol/message.hpp"

#include <cstring>

#include "core/base/json.hpp"

namespace wgx {
namespace {

template <std::size_t... Index>
Message read_alternative(std::size_t index, const ParsedJson& body, std::index_sequence<Index...> /*all*/) {
    Message message;
    if (!((index == Index && (body.get_to(message.emplace<Index>()), true)) || ...))
        throw Error("a helper sent a message of an unknown kind");
    return message;
}

}  // namespace

std::string kind_of(const Message& message) {
    // A mangled name such as "N3wgx5CheckE" has the plain one between its last digit and its last letter.
    const std::string mangled = std::visit([](const auto& body) { return typeid(body).name(); }, message);
    const std::size_t start = mangled.find_last_of("0123456789") + 1;
    return mangled.substr(start, mangled.size() - start - 1);
}

std::string encode(const Message& message) {
    Json json = Json::array({message.index()});
    std::visit([&](const auto& body) { json.emplace_back(body); }, message);
    std::string bytes;
    Json::to_cbor(json, bytes);
    return bytes;
}

Message decode(std::string_view bytes) {
    try {
        const ParsedJson json = ParsedJson::from_cbor(bytes);
        return read_alternative(json.at(0).get<std::size_t>(), json.at(1),
                                std::make_index_sequence<std::variant_size_v<Message>>{});
    } catch (const Json::exception& error) {
        throw Error(fmt::format("a helper sent a damaged message: {}", error.what()));
    }
}

std::string frame_header(std::size_t length) {
    std::string header(sizeof(u64), '\0');
    const u64 wide = length;
    std::memcpy(header.data(), &wide, sizeof wide);
    return header;
}

std::optional<std::string> take_frame(std::string& stream) {
    u64 length = 0;
    if (stream.size() < sizeof length) return std::nullopt;
    std::memcpy(&length, stream.data(), sizeof length);
    if (stream.size() - sizeof length < length) return std::nullopt;
    std::string frame = stream.substr(sizeof length, length);
    stream.erase(0, sizeof length + length);
    return frame;
}

}  // namespace wgx
