// A small ray marcher for the benchmark: long, and inlined eight calls deep.
// Usage: deep [BLOCKS]
#include <stdio.h>
#include <stdlib.h>

#define INLINE __device__ __forceinline__

struct Vec {
    float x, y, z;
};

struct Ray {
    Vec origin, direction;
};

struct Hit {
    float distance;
    int material;
};

struct Random {
    unsigned state;
};

INLINE Vec add(Vec a, Vec b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vec scale(Vec a, float by)
{
    return {a.x * by, a.y * by, a.z * by};
}

INLINE Vec subtract(Vec a, Vec b)
{
    return add(a, scale(b, -1));
}

INLINE float dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE float length(Vec a)
{
    return sqrtf(dot(a, a));
}

INLINE Vec unit(Vec a)
{
    return scale(a, 1 / length(a));
}

INLINE float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

INLINE Vec blend(Vec a, Vec b, float share)
{
    return add(scale(a, 1 - share), scale(b, share));
}

INLINE Vec along(Ray ray, float distance)
{
    return add(ray.origin, scale(ray.direction, distance));
}

INLINE Vec mirror(Vec direction, Vec normal)
{
    float facing = dot(direction, normal);
    return subtract(direction, scale(normal, 2 * facing));
}

INLINE unsigned next_bits(Random &random)
{
    random.state ^= random.state << 13;
    random.state ^= random.state >> 17;
    random.state ^= random.state << 5;
    return random.state;
}

INLINE float next_fraction(Random &random)
{
    return (next_bits(random) >> 8) / 16777216.0f;
}

INLINE float to_ball(Vec point, Vec centre, float radius)
{
    Vec offset = subtract(point, centre);
    return length(offset) - radius;
}

INLINE float to_floor(Vec point)
{
    return point.y + 1;
}

INLINE float to_rod(Vec point, Vec from, Vec to, float radius)
{
    Vec axis = subtract(to, from);
    float share = clamp(dot(subtract(point, from), axis) / dot(axis, axis), 0, 1);
    return to_ball(point, blend(from, to, share), radius);
}

INLINE Hit nearer(Hit a, Hit b)
{
    if (a.distance < b.distance)
        return a;
    return b;
}

INLINE Hit to_figure(Vec point)
{
    Hit head = {to_ball(point, {0, 0.8f, 4}, 0.5f), 1};
    Hit body = {to_rod(point, {0, 0.2f, 4}, {0, -0.8f, 4}, 0.4f), 2};
    return nearer(head, body);
}

INLINE Hit to_scene(Vec point)
{
    Hit floor = {to_floor(point), 0};
    return nearer(floor, to_figure(point));
}

INLINE Hit march(Ray ray, int most_steps)
{
    Hit hit = {0, -1};
    for (int step = 0; step < most_steps && hit.distance < 20; step++) {
        Hit nearest = to_scene(along(ray, hit.distance));
        hit.distance += nearest.distance;
        if (nearest.distance < 0.01f) {
            hit.material = nearest.material;
            break;
        }
    }
    return hit;
}

INLINE float slope(Vec point, Vec toward)
{
    return to_scene(add(point, scale(toward, 0.01f))).distance;
}

INLINE Vec normal_at(Vec point)
{
    float here = to_scene(point).distance;
    Vec change = {slope(point, {1, 0, 0}), slope(point, {0, 1, 0}), slope(point, {0, 0, 1})};
    return unit(subtract(change, {here, here, here}));
}

INLINE Vec sky(Vec direction)
{
    float height = clamp(direction.y, 0, 1);
    return blend({1, 1, 1}, {0.4f, 0.6f, 1}, height);
}

INLINE Vec paint(int material, Vec point)
{
    if (material == 1)
        return {0.9f, 0.7f, 0.6f};
    if (material == 2)
        return {0.2f, 0.3f, 0.8f};
    bool dark = ((int)floorf(point.x) + (int)floorf(point.z)) & 1;
    return dark ? Vec{0.2f, 0.2f, 0.2f} : Vec{0.8f, 0.8f, 0.8f};
}

INLINE float sunlight(Vec normal)
{
    Vec sun = unit({1, 2, -1});
    return 0.2f + 0.8f * clamp(dot(normal, sun), 0, 1);
}

INLINE Ray ray_through(int pixel, int width, Random &random)
{
    float across = (pixel % width + next_fraction(random)) / width - 0.5f;
    float down = (pixel / width % width + next_fraction(random)) / width - 0.5f;
    return {{0, 0, 0}, unit({across, down, 1})};
}

INLINE int to_byte(float level)
{
    return (int)(255 * sqrtf(clamp(level, 0, 1)));
}

INLINE int pack(Vec colour)
{
    return to_byte(colour.x) << 16 | to_byte(colour.y) << 8 | to_byte(colour.z);
}

__global__ void deep(int *image, int width)
{
    int pixel = blockIdx.x * blockDim.x + threadIdx.x; // @first
    Random random = {2654435761u * (pixel + 1)};
    Ray ray = ray_through(pixel, width, random);
    Hit hit = march(ray, 3);
    Vec point = along(ray, hit.distance);
    Vec normal = normal_at(point);
    Vec own = scale(paint(hit.material, point), sunlight(normal));
    Vec shine = sky(mirror(ray.direction, normal));
    Vec colour = blend(own, shine, 0.25f);
    int packed = pack(colour);
    image[pixel] = packed;
}

int main(int count, char **arguments)
{
    int blocks = count > 1 ? atoi(arguments[1]) : 4, *image, first;
    cudaMalloc(&image, blocks * 256 * sizeof *image);
    deep<<<blocks, 256>>>(image, 32);
    cudaMemcpy(&first, image, sizeof first, cudaMemcpyDeviceToHost);
    printf("%06x\n", first);
}
