/* The loader, the instance and the device, and the objects that end with them. */
#include <dlfcn.h>

#include "driver/device/host/context.h"

void device_lacks(const struct vulkan *vk, const char *format, ...)
{
    struct diag *diag = vk->engine.arena->diag;
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, STATUS_UNSUPPORTED, format, arguments);
    va_end(arguments);
    diag_prefix(diag, "%s: unsupported: %s lacks ", vk->engine.scene->path,
                vk->features.properties.properties.deviceName);
    diag_rethrow(diag);
}

void check_result(const struct vulkan *vk, VkResult result, const char *call)
{
    if (result == VK_ERROR_DEVICE_LOST)
        diag_throw(vk->engine.arena->diag, STATUS_GPU_FAULT, "the Vulkan device was lost");
    if (result < VK_SUCCESS)
        device_lacks(vk, "something that the scene needs: %s gave VkResult %d", call, result);
}

void keep_object(struct vulkan *vk, VkObjectType type, const void *handle)
{
    struct device_object object = {.type = type};
    memcpy(&object.handle, handle, sizeof object.handle);
    PUSH(vk->engine.arena, vk->objects, object);
}

static _Noreturn void no_vulkan(const struct vulkan *vk, const char *cause)
{
    diag_throw(vk->engine.arena->diag, STATUS_UNSUPPORTED,
               "--engine vulkan needs a Vulkan 1.2 driver, such as the package "
               "mesa-vulkan-drivers: %s",
               cause);
}

/* Drivers leave threads and handlers behind, so the loader is never unloaded. */
static PFN_vkGetInstanceProcAddr open_loader(const struct vulkan *vk)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NODELETE);
    void *symbol = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!symbol)
        no_vulkan(vk, "cannot load libvulkan.so.1");
    dlclose(loader);
    PFN_vkGetInstanceProcAddr find;
    memcpy(&find, &symbol, sizeof find);
    return find;
}

static void create_instance(struct vulkan *vk, PFN_vkGetInstanceProcAddr find)
{
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "gcnsim",
                                                 .apiVersion = VK_API_VERSION_1_3},
    };
    VkInstance instance;
    if (((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance) !=
        VK_SUCCESS)
        no_vulkan(vk, "none is installed");
    vk->instance = instance;
#define FUNCTION(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
#include "driver/device/host/functions.def"
#undef FUNCTION
}

/* The first whose name holds what the user asked for; a real GPU comes before a software one. */
static void choose_device(struct vulkan *vk)
{
    enum { MAX_DEVICES = 32 };
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, devices) < VK_SUCCESS)
        count = 0;
    const char *wanted = vk->engine.options->vulkan_device;
    struct text names = {.arena = vk->engine.arena};
    VkPhysicalDeviceProperties *chosen = &vk->features.properties.properties;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vk->GetPhysicalDeviceProperties(devices[i], &properties);
        text_printf(&names, " '%s'", properties.deviceName);
        if (properties.apiVersion >= VK_API_VERSION_1_2 &&
            (!wanted || strcasestr(properties.deviceName, wanted)) &&
            (!vk->physical_device || chosen->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)) {
            vk->physical_device = devices[i];
            *chosen = properties;
        }
    }
    if (!vk->physical_device)
        no_vulkan(vk, count ? arena_printf(names.arena, "no device fits among%s", names.chars)
                            : "there is no device");
}

static void list_extensions(struct vulkan *vk, PFN_vkGetInstanceProcAddr find)
{
    const PFN_vkEnumerateInstanceExtensionProperties list_for_instance =
        (PFN_vkEnumerateInstanceExtensionProperties)find(NULL,
                                                         "vkEnumerateInstanceExtensionProperties");
    uint32_t of_device = 0, of_instance = 0;
    vk->EnumerateDeviceExtensionProperties(vk->physical_device, NULL, &of_device, NULL);
    list_for_instance(NULL, &of_instance, NULL);
    ARRAY_RESERVE(vk->engine.arena, vk->extensions, of_device + of_instance + 1);
    vk->EnumerateDeviceExtensionProperties(vk->physical_device, NULL, &of_device,
                                           vk->extensions.items);
    list_for_instance(NULL, &of_instance, vk->extensions.items + of_device);
    vk->device_extension_count = of_device;
    vk->extensions.count = of_device + of_instance;
}

static uint32_t queue_family(const struct vulkan *vk)
{
    enum { MAX_FAMILIES = 16, NEEDED = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT };
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(vk->physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & NEEDED) == NEEDED)
            return i;
    device_lacks(vk, "a queue for graphics and compute");
}

static void create_device(struct vulkan *vk)
{
    const extension_names extensions = choose_features(vk);
    const uint32_t family = queue_family(vk);
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &vk->features.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = extensions.count,
        .ppEnabledExtensionNames = extensions.items,
    };
    VkDevice device;
    CALL(vk, CreateDevice, vk->physical_device, &info, NULL, &device);
    vk->device = device;
    vk->GetDeviceQueue(device, family, 0, &vk->queue);

    const VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family,
    };
    VkCommandBufferAllocateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    CREATE(vk, CommandPool, COMMAND_POOL, &pool_info, &buffer_info.commandPool);
    CALL(vk, AllocateCommandBuffers, device, &buffer_info, &vk->commands);
}

void open_device(struct vulkan *vk)
{
    const PFN_vkGetInstanceProcAddr find = open_loader(vk);
    create_instance(vk, find);
    choose_device(vk);
    list_extensions(vk, find);
    create_device(vk);
}

static void destroy_object(const struct vulkan *vk, const struct device_object *object)
{
#define DESTROY(TYPE, Type, function)                            \
    case VK_OBJECT_TYPE_##TYPE: {                                \
        Vk##Type handle;                                         \
        memcpy(&handle, &object->handle, sizeof object->handle); \
        vk->function(vk->device, handle, NULL);                  \
        break;                                                   \
    }
    switch (object->type) {
        DESTROY(BUFFER, Buffer, DestroyBuffer)
        DESTROY(BUFFER_VIEW, BufferView, DestroyBufferView)
        DESTROY(COMMAND_POOL, CommandPool, DestroyCommandPool)
        DESTROY(DESCRIPTOR_POOL, DescriptorPool, DestroyDescriptorPool)
        DESTROY(DESCRIPTOR_SET_LAYOUT, DescriptorSetLayout, DestroyDescriptorSetLayout)
        DESTROY(DEVICE_MEMORY, DeviceMemory, FreeMemory)
        DESTROY(FRAMEBUFFER, Framebuffer, DestroyFramebuffer)
        DESTROY(IMAGE, Image, DestroyImage)
        DESTROY(IMAGE_VIEW, ImageView, DestroyImageView)
        DESTROY(PIPELINE, Pipeline, DestroyPipeline)
        DESTROY(PIPELINE_LAYOUT, PipelineLayout, DestroyPipelineLayout)
        DESTROY(RENDER_PASS, RenderPass, DestroyRenderPass)
        DESTROY(SAMPLER, Sampler, DestroySampler)
        DESTROY(SHADER_MODULE, ShaderModule, DestroyShaderModule)
    default: break;
    }
#undef DESTROY
}

void close_device(struct vulkan *vk)
{
    while (vk->objects.count)
        destroy_object(vk, &vk->objects.items[--vk->objects.count]);
    if (vk->device)
        vk->DestroyDevice(vk->device, NULL);
    if (vk->instance)
        vk->DestroyInstance(vk->instance, NULL);
}
