/* Whole files that other people may have made. */
#include <zstd.h>

#include "core/doctor/kernels.h"
#include "tests/fuzz/harness.h"

static void look_at_stop(Tour *tour)
{
    tour_frames(tour);
    tour_commands(tour, (const char *[]){"info fault", "info hang", "info divergence stack", "info registers",
                                         "info cuda devices", "info cuda kernels", "info cuda blocks",
                                         "info cuda warps", "info cuda lanes", "info cuda threads", "list",
                                         "which threadIdx.x % 3", "match next", "split next",
                                         "across warp $R1, $UR4, $P0", NULL});
    tour_draw(tour);
}

static void fuzz_dump(Reader input)
{
    Tour tour;
    if (tour_open(&tour, input)) {
        look_at_stop(&tour);
        tour_command(&tour, "save saved");
    }
    tour_close(&tour);
}

/* The base is a recording up to its first stop. The input is further chunks, each after a 16-bit size, which
 * are packed here so that a change to one does not merely spoil its frame. */
static void fuzz_recording(Reader input)
{
    Reader base = sandbox_choose_base(&input);
    Buffer file = {0};
    buffer_add(&file, base.at, reader_left(&base));
    while (reader_left(&input)) {
        uint64_t size = read_fixed(&input, 2);
        size = MIN(size, reader_left(&input));
        size_t start = file.count, room = ZSTD_compressBound(size);
        size_t packed = ZSTD_compress(buffer_extend(&file, room), room, read_bytes(&input, size), size, 1);
        buffer_cut(&file, start + packed);
    }
    Tour tour;
    if (tour_open(&tour, reader_of(file.at, file.count))) {
        tour_commands(&tour,
                      (const char *[]){"next", "info locals", "step", "timeline", "history $R1", NULL});
        look_at_stop(&tour);
        tour_commands(&tour, (const char *[]){"finish", "timeline next-event", "break", "continue", "until",
                                              "reverse-next", "reverse-finish", "watch $R2", "timeline end",
                                              "reverse-continue", "save saved", NULL});
    }
    tour_close(&tour);
    list_free(&file);
}

static void fuzz_report(Reader input)
{
    Tour tour;
    if (tour_open(&tour, input)) {
        tour_commands(&tour, (const char *[]){"info findings", "check show 1", "check show 2.2", NULL});
        tour_draw(&tour);
    }
    tour_close(&tour);
}

static void fuzz_fat_binary(Reader input)
{
    Checkup checkup = {0};
    Sources sources = {0};
    Survey survey = {.checkup = &checkup, .sources = &sources};
    numbers_add(&checkup.architectures, 90);
    survey_file(&survey, OFFERED, input);
    survey_finish(&survey);
    sources_free(&sources);
    checkup_free(&checkup);
}

const Harness file_harnesses[] = {
    {"dumps", fuzz_dump},
    {"recordings", fuzz_recording},
    {"reports", fuzz_report},
    {"fat-binaries", fuzz_fat_binary},
    {0},
};
