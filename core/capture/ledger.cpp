#include "core/capture/ledger.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/descriptor.hpp"

namespace wgx {

Ledger& Ledger::open(const std::string& folder) {
    const Descriptor file(::open((folder + "/ledger").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    void* const start = file && (errno = ::posix_fallocate(file.get(), 0, sizeof(Ledger))) == 0
                            ? ::mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                            : MAP_FAILED;
    if (start == MAP_FAILED) throw InputError("cannot write in {}: {}", folder, last_system_error());
    return *static_cast<Ledger*>(start);
}

void Ledger::release() {
    ::munmap(this, sizeof(Ledger));
}

Ledger::Entry* Ledger::entry_for(const std::string& kernel, int dimensions, const std::array<i64, 3>& global,
                                 const std::array<i64, 3>& local) {
    u64 key = std::hash<std::string>{}(kernel) + dimensions;
    for (int axis = 0; axis < 3; ++axis) key = scramble(scramble(key + global[axis]) + local[axis]);
    key |= 1U;
    // Sizes may fill only a few places past their own, so that a kernel's total always finds room.
    const std::size_t reach = dimensions == 0 ? entries.size() : 4;
    for (std::size_t step = 0; step < reach; ++step) {
        const std::size_t place = (key / 2 + step) % entries.size();
        if (dimensions > 0 && place % 4 == 0) continue;
        Entry& entry = entries[place];
        u64 found = entry.key;
        if (found == 0 && entry.key.compare_exchange_strong(found, key)) {
            kernel.copy(entry.kernel.data(), entry.kernel.size() - 1);
            entry.dimensions = dimensions;
            entry.global = global;
            entry.local = local;
            return &entry;
        }
        if (found == key) return &entry;
    }
    return nullptr;
}

}  // namespace wgx
