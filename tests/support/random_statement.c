/* No result may depend on the order in which invocations run. So an invocation reads back only its
 * own part of memory, and a fragment shader, whose helpers stand on others' pixels, none at all.
 *
 * Nor may a result depend on whether helpers run. REAL is false in a helper, PART gives a helper's
 * share of a reduction the identity, and PEER makes a shuffle read a real, active lane. */
#include "tests/support/random_statement.h"

#include "base/array.h"

/* Brings a wide float back within 256. */
#define SET_FLOAT(value) ("$x = " value "; $x -= 256.0 * floor($x * 0.00390625);")
#define COORDINATES "vec2($U & 31u, $U & 15u) * 0.0625"

static const char *const assignments[] = {
    "$u = $U;",
    "$u += $U;",
    "$u ^= $U;",
    "{ uint held = u0; u0 = u1; u1 = u2; u2 = held; }",
    "$b = $B;",
    "$b = $b != $B;",
    "$f = $F;",
    "$u += digest($W);",
    "$a = ELEMENT($U);",
    "$a += ELEMENT($U);",
    "slots[id] += $U;",
    "atomicAdd(total, $U);",
    "{ uint carry; u0 += uaddCarry($U, $O, carry); u1 += usubBorrow($O, carry, u2); }",
    "{ int high, low; imulExtended(int($U), int($O), high, low); $u += uint(high - low); }",
    "cells[8u * id + $3u] = $O; cells[8u * id + $3u] = $U;",
    SET_FLOAT("$W"),
    SET_FLOAT("$W"),
};

static const char *const uniform_assignments[] = {"$u = $U;"};

static const char *const demotions[] = {
    "if ((($U * 40503u) & 0x300u) == 0u) demote;",
    "$u += uint(helperInvocationEXT());",
};

static const char *const own_memory[] = {
    "$u += slots[id];",
    "$u += cells[8u * id + $3u]; cells[8u * id + ($U & 7u)] = $O; $u ^= cells[8u * id + $3u];",
    "cells[8u * id + $2u] = $O; $u += cells[8u * id + $2u]; cells[8u * id + $2u] += $O;",
    "$u += atomicMax(slots[id], $O);",
    "$u += atomicCompSwap(slots[id], $U & 1u, $O);",
};

static const char *const shared_memory[] = {
    "tile[id] += $U;",
    "$u += tile[id];",
    "rows[id][$U & 3u] = $O; rows[id].yz += uvec2($O, $K);",
    "$u += rows[id][$2]; rows[id][$2] = $O; $u ^= rows[id][$U & 3u];",
    "$u += atomicXor(tile[id], $O);",
};

static const char *const barriers[] = {
    "barrier(); $u += tile[id - id % GROUP + $U % GROUP]; barrier();",
    "barrier(); atomicAdd(tile[id - id % GROUP + $U % GROUP], $U); barrier();",
    "memoryBarrierBuffer(); barrier(); $u += slots[id - id % GROUP + $U % GROUP]; barrier();",
};

static const char *const derivatives[] = {
    SET_FLOAT("dFdxFine($W)"),
    SET_FLOAT("dFdyFine($W)"),
    SET_FLOAT("fwidthFine($F)"),
    "$u += texture(levels, vec2($N, $N) * 0.0625).x;",
};

static const char *const sized_assignments[] = {
    "$i = $I;",
    "$i += $I;",
    "$i ^= $I;",
    "n$w = n$w.yx * $I + n$w;",
    "$q = $R;",
    "$u += digest(float($V));",
    "$a = ELEMENT($J);",
    "slots$w[id] += $I;",
    "pairs$w[id] += n$w;",
    "atomicAdd(total64, uint64_t($J));",
};

static const char *const sized_own_memory[] = {
    "$i += slots$w[id];",
    "pairs$w[id][$U & 1u] = $I; n$w += pairs$w[id]; pairs$w[id] = n$w.yx;",
    "n64.x += atomicMax(slots64[id], uint64_t($J));",
};

static const char *const sized_shared_memory[] = {"tile$w[id] += $I;", "$i += tile$w[id];"};

static const char *const subgroup_operations[] = {
    "$u += subgroupAdd(PART($O, 0u));",
    "$u = subgroupMax(PART($O, 0u));",
    "$u += subgroupInclusiveAdd(PART($O, 0u));",
    "$u += subgroupExclusiveXor(PART($O, 0u));",
    "$u += subgroupExclusiveMin(PART($O, ~0u));",
    "$u += subgroupInclusiveMul(PART($O | 1u, 1u));",
    "$u += uint(subgroupInclusiveMax(int(PART($O, 0x80000000u))));",
    "$u += subgroupClusteredAnd(PART($O, ~0u), 1 << $2);",
    "$u += subgroupClusteredAdd(PART($O, 0u), 4 << $2);",
    SET_FLOAT("subgroupInclusiveAdd(PART($F, 0.0))"),
    "$u += digest(subgroupExclusiveMin(PART($N, special[1])));",
    "$b = subgroupAny(PART($B, false));",
    "$b = subgroupAll(PART($B, true));",
    "$b = subgroupXor(PART($B, false));",
    "$b = subgroupExclusiveAnd(PART($B, true));",
    "$b = subgroupInclusiveOr(PART($B, false));",
    "$b = subgroupClusteredXor(PART($B, false), 2 << $2);",
    "$u += subgroupBallot(PART($B, false))[$1];",
    "$u += subgroupBallotExclusiveBitCount(subgroupBallot(PART($B, false)));",
    "$u += subgroupBallotFindMSB(subgroupBallot(PART($B, false)) | gl_SubgroupEqMask);",
    "{ uint lane = $U % gl_SubgroupSize; $u += subgroupShuffle($O, PEER(lane)); }",
    "{ uint lane = gl_SubgroupInvocationID ^ $5u; $u += subgroupShuffle($O, PEER(lane)); }",
    "{ uint lane = $U % gl_SubgroupSize; $b = subgroupShuffle($B, PEER(lane)); }",
};

static const char *const first_lane_operations[] = {
    "$u = subgroupBroadcastFirst($O);",
    "$b = subgroupBroadcastFirst($B);",
    "$b = subgroupElect();",
    "$b = subgroupAllEqual($U & 1u);",
    "$u = subgroupShuffle($O, subgroupBallotFindMSB(subgroupBallot(true)));",
    ("for (uint key = $U & 3u;;) if (key == subgroupBroadcastFirst(key)) { $u += subgroupAdd($O); "
     "break; }"),
};

static const char *const sized_subgroup_operations[] = {
    "$i += subgroupAdd(PART($I, $t(0)));",
    "$i += subgroupExclusiveAdd(PART($I, $t(0)));",
    "$i += subgroupInclusiveMul(PART($I | $t(1), $t(1)));",
    "$i += subgroupExclusiveMin(PART($I, ~$t(0)));",
    "$i = subgroupMax(PART($I, $t(0)));",
    "$i += $t(subgroupExclusiveMax($s(PART($I, $t(1) << $m))));",
    "$i += $t(subgroupClusteredMin($s(PART($I, ~$t(0) >> 1)), 4 << $2));",
    "$i += subgroupInclusiveAnd(PART($I, ~$t(0)));",
    "$q = subgroupMax(PART($R, $r(-256)));",
    "$q = subgroupExclusiveAdd(PART(sign($R), $r(0)));",
    "$u += digest(float(subgroupExclusiveMin(PART($R, $r(special[1])))));",
    "{ uint lane = $U % gl_SubgroupSize; $i += subgroupShuffle($I, PEER(lane)); }",
};

static const char *const quad_operations[] = {
    "$u += subgroupQuadSwapHorizontal($O);", "$u += subgroupQuadSwapVertical($O);",
    "$f = subgroupQuadSwapDiagonal($F);",    "$u += subgroupQuadBroadcast($O, $2);",
    "$b = subgroupQuadBroadcast($B, $2);",
};

static const char *const sized_quad_operations[] = {"$i += subgroupQuadSwapDiagonal($I);",
                                                    "$q = subgroupQuadBroadcast($R, $2);"};

static const char *const texture_reads[] = {
    "$u += textureLod(levels, vec2(0.5), float($U & 3u)).x;",
    "$u += textureGrad(levels, vec2(0.5), vec2(1 << ($U & 3u), 0) * 0.0625, vec2(0)).x;",
    "$u += uint(textureSize(levels, int($U & 3u)).y + textureQueryLevels(levels));",
    "$u += texelFetch(levels, ivec2($U & 1u, $1), int($U & 3u)).x;",
    "$u += texelFetch(layers, ivec3($U & 3u, $U & 3u, $U & 1u), 0)[$2];",
    "{ uvec4 t = textureLod(layers, vec3(" COORDINATES ", $N), 0.0); $u += t.y; $u ^= t.w; }",
    "$u += textureLodOffset(layers, vec3(" COORDINATES ", 1), 0.0, ivec2($2, -$2))[$U & 3u];",
    "$u += textureGather(layers, vec3(" COORDINATES ", $B), $2)[$2];",
    "$u += textureGatherOffset(layers, vec3(" COORDINATES ", 0), ivec2($U & 3u, -1), $2)[$2];",
    "$f = textureLod(volume, vec3(" COORDINATES ", $N * 0.25), 0.0).x;",
    "$f = textureLod(cube, vec3($N + 0.5, $N + 0.25, $N + 0.125), 0.0).x;",
    "$u += texelFetch(texels, int($U & 15u))[$2];",
};

static const char *const implicit_texture_reads[] = {
    "$u += texture(levels, vec2($N, $N) * 0.0625, float($U & 1u)).x;",
    "$u += textureOffset(layers, vec3(" COORDINATES ", $B), ivec2(-$2, $2))[$2];",
    "$f = textureProj(volume, vec4(" COORDINATES ", $N, 2)).x;",
};

static const char *const image_writes[] = {
    "imageStore(canvas, ivec2(id & 15u, id >> 4), uvec4($U, $O, $K, $u));",
    "imageAtomicAdd(counters, ivec2($U & 3u, $U & 1u), $O);",
    "imageStore(row, int(id), ivec4(int($U) >> 16));",
};

static const char *const own_texels[] = {
    "$u += imageLoad(canvas, ivec2(id & 15u, id >> 4))[$2];",
    "$u += uint(imageLoad(row, int(id)).y + imageSize(row));",
    "$u += imageAtomicCompSwap(counters, ivec2(id & 15u, 2u + (id >> 4)), $U & 1u, $O);",
};

static const char *const indexed_reads[] = {
    "$u += textureLod(pictures[nonuniformEXT($U & 1u)], " COORDINATES ", float($B)).x;",
    "$u += texelFetch(pictures[k[$2].z & 1u], ivec2($U & 3u, $2), 0).x;",
    "$u += banks[nonuniformEXT($U & 1u)].words[$U & 7u];",
    "$u += banks[nonuniformEXT($O & 1u)].words[$3];",
};

/* An index that differs within a quad would leave the level undefined. */
static const char *const implicit_indexed_reads[] = {
    "$u += texture(pictures[nonuniformEXT(quad >> $3 & 1u)], vec2($N, $N) * 0.0625).x;",
};

enum {
    IN_FRAGMENT = 1 << STAGE_FRAGMENT,
    IN_COMPUTE = 1 << STAGE_COMPUTE,
    WITHOUT_HELPERS = IN_COMPUTE | 1 << STAGE_VERTEX,
    WITH_QUADS = IN_FRAGMENT | IN_COMPUTE,
    IN_ALL = IN_FRAGMENT | WITHOUT_HELPERS,
    SIZED_SUBGROUPS = WITH_SIZED_TYPES | WITH_SUBGROUPS,
};

#define LIST(patterns) patterns, COUNT_OF(patterns)

static const struct family {
    const char *const *patterns;
    uint32_t count;
    uint32_t weight;
    enum statement_kind kind;
    uint32_t stages, features;
} families[] = {
    {LIST(assignments), 12, LANE_STATEMENT, IN_ALL, 0},
    {LIST(uniform_assignments), 1, LANE_STATEMENT, IN_ALL, 0},
    {LIST(demotions), 2, LANE_STATEMENT, IN_FRAGMENT, 0},
    {LIST(own_memory), 2, LANE_STATEMENT, WITHOUT_HELPERS, 0},
    {LIST(shared_memory), 2, LANE_STATEMENT, IN_COMPUTE, 0},
    {LIST(barriers), 1, WORKGROUP_STATEMENT, IN_COMPUTE, 0},
    {LIST(derivatives), 6, QUAD_STATEMENT, IN_FRAGMENT, 0},
    {LIST(sized_assignments), 12, LANE_STATEMENT, IN_ALL, WITH_SIZED_TYPES},
    {LIST(sized_own_memory), 2, LANE_STATEMENT, WITHOUT_HELPERS, WITH_SIZED_TYPES},
    {LIST(sized_shared_memory), 2, LANE_STATEMENT, IN_COMPUTE, WITH_SIZED_TYPES},
    {LIST(subgroup_operations), 12, LANE_STATEMENT, IN_ALL, WITH_SUBGROUPS},
    {LIST(first_lane_operations), 4, LANE_STATEMENT, WITHOUT_HELPERS, WITH_SUBGROUPS},
    {LIST(sized_subgroup_operations), 8, LANE_STATEMENT, IN_ALL, SIZED_SUBGROUPS},
    {LIST(quad_operations), 3, QUAD_STATEMENT, WITH_QUADS, WITH_SUBGROUPS},
    {LIST(sized_quad_operations), 2, QUAD_STATEMENT, WITH_QUADS, SIZED_SUBGROUPS},
    {LIST(texture_reads), 8, LANE_STATEMENT, IN_ALL, WITH_TEXTURES},
    {LIST(implicit_texture_reads), 4, QUAD_STATEMENT, IN_FRAGMENT, WITH_TEXTURES},
    {LIST(image_writes), 4, LANE_STATEMENT, IN_ALL, WITH_STORAGE_IMAGES},
    {LIST(own_texels), 4, LANE_STATEMENT, WITHOUT_HELPERS, WITH_STORAGE_IMAGES},
    {LIST(indexed_reads), 6, LANE_STATEMENT, IN_ALL, WITH_DESCRIPTOR_ARRAYS},
    {LIST(implicit_indexed_reads), 4, QUAD_STATEMENT, IN_FRAGMENT, WITH_DESCRIPTOR_ARRAYS},
};

static uint32_t weight_of(const struct family *family, const struct random_plan *plan,
                          enum statement_kind kind)
{
    const bool suits = family->kind == kind && (family->stages >> plan->stage & 1) &&
                       !(family->features & ~plan->features);
    return suits ? family->weight : 0;
}

struct statement pick_statement(struct writer *writer, enum statement_kind kind)
{
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        total += weight_of(&families[i], writer->plan, kind);
    if (!total)
        return pick_statement(writer, LANE_STATEMENT);

    const struct family *family = families;
    for (uint32_t rest = pick(writer, total); rest >= weight_of(family, writer->plan, kind);)
        rest -= weight_of(family++, writer->plan, kind);
    return (struct statement){family->patterns == uniform_assignments ? SAME_IN_DRAW : VARYING,
                              family->patterns[pick(writer, family->count)]};
}
