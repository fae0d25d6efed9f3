/* The calls of libfabric, which is loaded only when a job spans hosts. Most of its interface is inline
 * functions, hence this file; the protocol is in the Go package fabric. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host.h"

/* The type facts of capi/binding/fabric.go. */
struct facts {
    word max_size, address_size;
    char address[128];
    char text[376]; /* a name, or why there is none */
};

#define REFUSE(facts, ...) (snprintf((facts)->text, sizeof(facts)->text, __VA_ARGS__), -1)

#if !__has_include(<rdma/fabric.h>)

static word list_providers(struct facts *facts)
{
    return REFUSE(facts, "gompi was built without libfabric's headers; install them and build it again");
}

static word describe_interface(const word *args) { return list_providers((struct facts *)args[0]); }

service *const gompi_fabric[] = {describe_interface};

#else

#include <netinet/in.h>
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_tagged.h>

static struct {
    __typeof__(fi_getinfo) *getinfo;
    __typeof__(fi_dupinfo) *dupinfo;
    __typeof__(fi_freeinfo) *freeinfo;
    __typeof__(fi_fabric) *fabric;
    __typeof__(fi_strerror) *strerror;
} library;

static struct fi_info *chosen;
static struct fid_domain *domain;
static struct fid_cq *queue;
static struct fid_av *peers;
static struct fid_ep *endpoint;

/* Versions are pinned, as later releases append to the structures behind the default symbols. */
static bool load(void)
{
    /* A library that libfabric pulls in would otherwise take the program's signals. */
    setenv("IPATH_NO_BACKTRACE", "1", 0);
    void *handle = dlopen("libfabric.so.1", RTLD_NOW);
    return handle != NULL && (library.getinfo = dlvsym(handle, "fi_getinfo", "FABRIC_1.3")) &&
           (library.dupinfo = dlvsym(handle, "fi_dupinfo", "FABRIC_1.3")) &&
           (library.freeinfo = dlvsym(handle, "fi_freeinfo", "FABRIC_1.3")) &&
           (library.fabric = dlvsym(handle, "fi_fabric", "FABRIC_1.1")) &&
           (library.strerror = dlvsym(handle, "fi_strerror", "FABRIC_1.0"));
}

static int list_endpoints(struct fi_info **list)
{
    struct fi_info *hints = library.dupinfo(NULL);

    if (hints == NULL)
        return -FI_ENOMEM;
    hints->caps = FI_MSG | FI_TAGGED | FI_REMOTE_COMM;
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
    hints->domain_attr->threading = FI_THREAD_DOMAIN; /* the engine lock sees to that */
    hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_ENDPOINT | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_VIRT_ADDR;
    int code = library.getinfo(FI_VERSION(1, 9), NULL, NULL, 0, hints, list);
    library.freeinfo(hints);
    return code;
}

static bool is_local_only(const struct fi_info *info)
{
    return strcmp(info->domain_attr->name, "lo") == 0 || strncmp(info->fabric_attr->name, "fe80:", 5) == 0;
}

/* libfabric lists the best first, but for two things: loopback and link-local addresses reach no other
 * host, and of the providers over TCP, "net" needs no layer on top. */
static struct fi_info *choose(struct fi_info *list)
{
    struct fi_info *best = NULL;

    for (struct fi_info *info = list; info != NULL; info = info->next) {
        if (is_local_only(info))
            continue;
        if (best == NULL ||
            (strcmp(best->fabric_attr->prov_name, "tcp;ofi_rxm") == 0 && strcmp(info->fabric_attr->prov_name, "net") == 0))
            best = info;
    }
    return best != NULL ? best : list;
}

static int connect_parts(void)
{
    struct fid_fabric *fabric;
    struct fi_cq_attr queue_kind = {.format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_NONE};
    struct fi_av_attr peers_kind = {.type = chosen->domain_attr->av_type};
    int code;

    (void)((code = library.fabric(chosen->fabric_attr, &fabric, NULL)) || (code = fi_domain(fabric, chosen, &domain, NULL)) ||
           (code = fi_cq_open(domain, &queue_kind, &queue, NULL)) || (code = fi_av_open(domain, &peers_kind, &peers, NULL)) ||
           (code = fi_endpoint(domain, chosen, &endpoint, NULL)) || (code = fi_ep_bind(endpoint, &peers->fid, 0)) ||
           (code = fi_ep_bind(endpoint, &queue->fid, FI_TRANSMIT | FI_RECV)) || (code = fi_enable(endpoint)));
    return code;
}

static word find_providers(struct facts *facts, struct fi_info **list)
{
    int code;

    if (!load())
        return REFUSE(facts, "libfabric cannot be loaded (%s); install version 1.9 or later on every host", dlerror());
    if ((code = list_endpoints(list)))
        return REFUSE(facts, "libfabric has no provider of reliable datagrams (%s); check FI_PROVIDER and the network", library.strerror(-code));
    chosen = choose(*list);
    return 0;
}

static word list_providers(struct facts *facts)
{
    struct fi_info *list = NULL;

    if (find_providers(facts, &list))
        return -1;
    printf("%s\t%s\n", chosen->fabric_attr->prov_name, chosen->domain_attr->name);
    for (; list != NULL; list = list->next)
        printf("%s\t%s\n", list->fabric_attr->prov_name, list->domain_attr->name);
    return 0;
}

/* Returns the chosen provider's entry with an index, or NULL. There is one or more for each address. */
static struct fi_info *entry(word index)
{
    struct fi_info *info = chosen;

    while (index > 0 && (info = info->next) != NULL)
        index -= !is_local_only(info) && strcmp(info->fabric_attr->prov_name, chosen->fabric_attr->prov_name) == 0;
    return info;
}

/* (facts, index) gives an entry's interface, and its IP address if it has one; past the last it returns 1. */
static word describe_interface(const word *args)
{
    struct facts *facts = (struct facts *)args[0];
    struct fi_info *list;

    if (chosen == NULL && find_providers(facts, &list))
        return -1;
    struct fi_info *info = entry(args[1]);
    if (info == NULL)
        return 1;
    bool socket_address = info->addr_format == FI_SOCKADDR || info->addr_format == FI_SOCKADDR_IN || info->addr_format == FI_SOCKADDR_IN6;
    int family = socket_address && info->src_addr != NULL ? ((struct sockaddr *)info->src_addr)->sa_family : AF_UNSPEC;
    facts->address_size = 0;
    if (family == AF_INET)
        memcpy(facts->address, &((struct sockaddr_in *)info->src_addr)->sin_addr, facts->address_size = sizeof(struct in_addr));
    if (family == AF_INET6)
        memcpy(facts->address, &((struct sockaddr_in6 *)info->src_addr)->sin6_addr, facts->address_size = sizeof(struct in6_addr));
    snprintf(facts->text, sizeof facts->text, "%s", info->domain_attr->name);
    return 0;
}

/* (facts, the index of an entry) */
static word open_endpoint(const word *args)
{
    struct facts *facts = (struct facts *)args[0];
    size_t address_size = sizeof facts->address;
    int code;

    chosen = entry(args[1]);
    const char *name = chosen->fabric_attr->prov_name;
    /* EFA only echoes our offer to register memory, and caches no registration if we keep to it. */
    if (strcmp(name, "efa") == 0)
        chosen->domain_attr->mr_mode &= ~FI_MR_LOCAL;
    if ((code = connect_parts()) || (code = fi_getname(&endpoint->fid, facts->address, &address_size)))
        return REFUSE(facts, "libfabric's provider %s did not open (%s); choose another with FI_PROVIDER", name, library.strerror(-code));
    facts->address_size = (word)address_size;
    facts->max_size = (word)(chosen->ep_attr->max_msg_size > INTPTR_MAX ? INTPTR_MAX : chosen->ep_attr->max_msg_size);
    snprintf(facts->text, sizeof facts->text, "%s", name);
    return 0;
}

/* (address, where to store the destination) */
static word insert(const word *args)
{
    int inserted = fi_av_insert(peers, (void *)args[0], 1, (fi_addr_t *)args[1], 0, NULL);
    return inserted == 1 ? 0 : inserted < 0 ? inserted : -FI_EADDRNOTAVAIL;
}

/* (address, size, where to store the handle and the descriptor, whether it will be written) */
static word register_memory(const word *args)
{
    static uint64_t keys;
    int mode = chosen->domain_attr->mr_mode, code;
    void **region = (void **)args[2];
    struct fid_mr *handle;

    region[0] = region[1] = NULL;
    if (!(mode & FI_MR_LOCAL))
        return 0;
    if ((code = fi_mr_reg(domain, (void *)args[0], (size_t)args[1], args[3] ? FI_SEND | FI_RECV : FI_SEND, 0, ++keys, 0, &handle, NULL)))
        return code;
    if (mode & FI_MR_ENDPOINT && ((code = fi_mr_bind(handle, &endpoint->fid, 0)) || (code = fi_mr_enable(handle)))) {
        fi_close(&handle->fid);
        return code;
    }
    region[0] = handle;
    region[1] = fi_mr_desc(handle);
    return 0;
}

static word unregister_memory(const word *args) { return fi_close(&((struct fid_mr *)args[0])->fid); }

/* (verb, address, size, descriptor, destination, tag, context) */
static word post(const word *args)
{
    enum { SEND, RECEIVE, SEND_TAGGED, RECEIVE_TAGGED };
    void *buffer = (void *)args[1], *descriptor = (void *)args[3], *context = (void *)args[6];
    size_t size = (size_t)args[2];
    fi_addr_t peer = (fi_addr_t)args[4];
    uint64_t tag = (uint64_t)args[5];

    switch (args[0]) {
    case SEND:
        return fi_send(endpoint, buffer, size, descriptor, peer, context);
    case RECEIVE:
        return fi_recv(endpoint, buffer, size, descriptor, FI_ADDR_UNSPEC, context);
    case SEND_TAGGED:
        return fi_tsend(endpoint, buffer, size, descriptor, peer, tag, context);
    default:
        return fi_trecv(endpoint, buffer, size, descriptor, FI_ADDR_UNSPEC, tag, 0, context);
    }
}

/* (where to store completions, how many) */
static word reap(const word *args)
{
    struct completion {
        void *context;
        word size, code;
    } *into = (struct completion *)args[0];
    struct fi_cq_msg_entry entries[args[1]];
    struct fi_cq_err_entry failure = {0};
    ssize_t count = fi_cq_read(queue, entries, (size_t)args[1]);

    for (ssize_t i = 0; i < count; i++)
        into[i] = (struct completion){entries[i].op_context, (word)entries[i].len, 0};
    if (count == -FI_EAVAIL && (count = fi_cq_readerr(queue, &failure, 0)) == 1)
        *into = (struct completion){failure.op_context, 0, -abs(failure.err)};
    return count == -FI_EAGAIN || count == -FI_EINTR ? 0 : count;
}

/* (code, facts) */
static word explain(const word *args) { return REFUSE((struct facts *)args[1], "%s", library.strerror((int)-args[0])); }

/* (address, size), both: libfabric's memory monitor hooks these functions of libc. */
static word unmap(const word *args) { return munmap((void *)args[0], (size_t)args[1]); }
static word dont_need(const word *args) { return madvise((void *)args[0], (size_t)args[1], MADV_DONTNEED); }

service *const gompi_fabric[] = {
    describe_interface, open_endpoint, insert, register_memory, unregister_memory, post, reap, explain, unmap, dont_need,
};

#endif

bool gompi_print_providers(void)
{
    struct facts facts;
    bool found = list_providers(&facts) == 0;

    if (!found)
        puts(facts.text);
    return found;
}
