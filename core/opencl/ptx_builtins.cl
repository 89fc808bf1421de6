// The built-in functions that support.cl calls, for Clang to make PTX of it with no library.

#define SPECIAL(name, axis)                            \
    ((axis) == 0   ? __nvvm_read_ptx_sreg_##name##_x() \
     : (axis) == 1 ? __nvvm_read_ptx_sreg_##name##_y() \
                   : __nvvm_read_ptx_sreg_##name##_z())

// The driver splits a launch of very many groups, and gives each part's offset in these.
static uint global_offset(uint axis) {
    uint x, y, z;
    __asm__("mov.b32 %0, %%envreg3;" : "=r"(x));
    __asm__("mov.b32 %0, %%envreg4;" : "=r"(y));
    __asm__("mov.b32 %0, %%envreg5;" : "=r"(z));
    return axis == 0 ? x : axis == 1 ? y : z;
}

#define get_local_size(axis) ((size_t)SPECIAL(ntid, axis))
#define get_global_id(axis) (SPECIAL(ctaid, axis) * get_local_size(axis) + SPECIAL(tid, axis) + global_offset(axis))
#define any(vector) (__builtin_reduce_or(vector) < 0)
#define atomic_max __sync_fetch_and_umax
