/* A stand-in for libfabric.so.1 that makes its TCP provider behave like a network card's. It is preloaded,
 * and loads the real library from REAL_LIBFABRIC.
 *
 * It demands registration, refuses read-only memory and more than NIC_MOST_BYTES at once, and caches
 * registrations until libc's munmap or madvise is called on them, as libfabric's own monitor does. A
 * registration pins its first page in a pipe. If the cache is hit when another page has taken that one's
 * place, a card would move the wrong bytes, and this ends the process.
 *
 * With NIC_IS_EFA set it calls itself efa, and ends the process if it is asked to run without its cache. */

#include <dlfcn.h>
#include <fcntl.h>
#include <rdma/fabric.h>
#include <rdma/fi_domain.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name, version) ((__typeof__(name) *)dlvsym(dlopen(getenv("REAL_LIBFABRIC"), RTLD_NOW | RTLD_DEEPBIND), #name, version))

static struct pin {
    volatile char *address;
    int pipe[2];
} cache[64];
static size_t pins, registered;

static void die(const char *why) {
    fprintf(stderr, "nic: %s\n", why);
    _exit(70);
}

static void unpin(struct pin *pin) {
    if (pin->address == NULL) return;
    pin->address = NULL;
    close(pin->pipe[0]);
    close(pin->pipe[1]);
}

static void notify(char *start, size_t size) {
    for (struct pin *pin = cache; pin < cache + sizeof cache / sizeof *cache; pin++)
        if (start <= pin->address && pin->address < start + size) unpin(pin);
}

int munmap(void *start, size_t size) {
    notify(start, size);
    return (int)syscall(SYS_munmap, start, size);
}

int madvise(void *start, size_t size, int advice) {
    if (advice == MADV_DONTNEED || advice == MADV_FREE || advice == MADV_REMOVE) notify(start, size);
    return (int)syscall(SYS_madvise, start, size, advice);
}

static char pinned_byte(struct pin *pin) {
    int copy[2];
    char byte = 0;

    if (pipe(copy) != 0 || tee(pin->pipe[0], copy[1], 1, 0) != 1 || read(copy[0], &byte, 1) != 1) die("cannot read a pinned page");
    close(copy[0]);
    close(copy[1]);
    return byte;
}

static bool pin_page(volatile char *address) {
    struct iovec first = {(void *)address, 1};

    if (process_vm_writev(getpid(), &first, 1, &first, 1, 0) != 1) return false; /* it is read-only */
    for (struct pin *pin = cache; pin < cache + sizeof cache / sizeof *cache; pin++) {
        if (pin->address != address) continue;
        char before = pinned_byte(pin);
        *address ^= 1;
        bool same_page = pinned_byte(pin) != before;
        *address ^= 1;
        if (!same_page) die("a cached registration has lost its pages");
        return true;
    }
    struct pin *pin = &cache[pins++ % (sizeof cache / sizeof *cache)];
    unpin(pin);
    if (pipe(pin->pipe) != 0 || vmsplice(pin->pipe[1], &first, 1, 0) != 1) die("cannot pin a page");
    pin->address = address;
    return true;
}

struct region {
    struct fid_mr mr;
    size_t size;
};

static int close_region(struct fid *fid) {
    registered -= ((struct region *)fid)->size;
    free(fid);
    return 0;
}

static int register_region(struct fid *domain, const void *address, size_t size, uint64_t access, uint64_t offset, uint64_t key,
                           uint64_t flags, struct fid_mr **mr, void *context) {
    static struct fi_ops ops = {.size = sizeof ops, .close = close_region};

    (void)domain, (void)access, (void)offset, (void)key, (void)flags, (void)context;
    if (registered + size > (size_t)atol(getenv("NIC_MOST_BYTES"))) return -FI_ENOMEM;
    if (!pin_page((char *)address)) return -FI_EFAULT;
    struct region *region = malloc(sizeof *region);
    *region = (struct region){{.fid.ops = &ops}, size};
    registered += size;
    *mr = &region->mr;
    return 0;
}

static struct fi_ops_fabric real_fabric_ops, fabric_ops;
static char *real_name;

static int open_domain(struct fid_fabric *fabric, struct fi_info *info, struct fid_domain **domain, void *context) {
    static struct fi_ops_mr ops = {.size = sizeof ops, .reg = register_region};

    if (getenv("NIC_IS_EFA") && info->domain_attr->mr_mode & FI_MR_LOCAL) die("with FI_MR_LOCAL, EFA caches no registration");
    int code = real_fabric_ops.domain(fabric, info, domain, context);
    if (code == 0) (*domain)->mr = &ops;
    return code;
}

int fi_fabric(struct fi_fabric_attr *attr, struct fid_fabric **fabric, void *context) {
    attr->prov_name = real_name;
    int code = REAL(fi_fabric, "FABRIC_1.1")(attr, fabric, context);
    if (code != 0) return code;
    fabric_ops = real_fabric_ops = *(*fabric)->ops;
    fabric_ops.domain = open_domain;
    (*fabric)->ops = &fabric_ops;
    return 0;
}

int fi_getinfo(uint32_t version, const char *node, const char *service, uint64_t flags, const struct fi_info *hints, struct fi_info **list) {
    int code = REAL(fi_getinfo, "FABRIC_1.3")(version, node, service, flags, hints, list);
    if (code != 0) return code;
    real_name = (*list)->fabric_attr->prov_name;
    for (struct fi_info *info = *list; info != NULL; info = info->next) {
        info->domain_attr->mr_mode |= hints->domain_attr->mr_mode & FI_MR_LOCAL;
        if (getenv("NIC_IS_EFA")) info->fabric_attr->prov_name = "efa";
    }
    return 0;
}

struct fi_info *fi_dupinfo(const struct fi_info *info) { return REAL(fi_dupinfo, "FABRIC_1.3")(info); }
void fi_freeinfo(struct fi_info *info) { REAL(fi_freeinfo, "FABRIC_1.3")(info); }
const char *fi_strerror(int code) { return REAL(fi_strerror, "FABRIC_1.0")(code); }
