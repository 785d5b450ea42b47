/* Runs a scene through libgcnsim, and prints its failed expectations and what `check` finds.
 *
 *     cc embed.c $(pkg-config --cflags --libs gcnsim) -o embed
 *     ./embed kill-derivative.amber gfx1030 */
#include <stdio.h>

#include <gcnsim.h>

static bool examine(struct gcnsim_scene *scene, struct gcnsim_error *error)
{
    if (!gcnsim_scene_run(scene, error))
        return false;
    const struct gcnsim_mismatch *mismatch;
    for (size_t i = 0; (mismatch = gcnsim_scene_mismatch(scene, i)); i++)
        printf("line %u: %s\n", mismatch->line, mismatch->message);

    const struct gcnsim_inspection *inspection = gcnsim_check(scene, error);
    if (!inspection)
        return false;
    for (uint32_t i = 0; i < inspection->finding_count; i++)
        printf("%s: %s\n", inspection->findings[i]->name, inspection->findings[i]->message);
    gcnsim_inspection_destroy(inspection);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s SCENE TARGET\n", argv[0]);
        return GCNSIM_BAD_INPUT;
    }
    struct gcnsim_error error = {GCNSIM_OK, ""};
    struct gcnsim_options *options = gcnsim_options_create(&error);
    struct gcnsim_scene *scene = NULL;
    if (options && gcnsim_options_set(options, "target", argv[2], &error))
        scene = gcnsim_scene_load(argv[1], options, &error);
    if (!scene || !examine(scene, &error))
        fprintf(stderr, "%s\n", error.message);
    gcnsim_scene_destroy(scene);
    gcnsim_options_destroy(options);
    return (int)error.status;
}
