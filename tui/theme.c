#include "tui/theme.h"

enum { DEFAULT = -1 };

typedef struct {
    short front, back;
} Colours;

typedef struct {
    Colours rich, basic;
    attr_t attributes;
    attr_t without_colour; /* added when there is none */
} Style;

/* The text colours are mid-tones, which read on a dark background and on a light one. */
static const Style styles[INK_MARK] = {
    [INK_PLAIN] = {{DEFAULT, DEFAULT}, {DEFAULT, DEFAULT}, 0, 0},
    [INK_DIM] = {{244, DEFAULT}, {DEFAULT, DEFAULT}, 0, 0},
    [INK_BOLD] = {{DEFAULT, DEFAULT}, {DEFAULT, DEFAULT}, A_BOLD, 0},
    [INK_BORDER] = {{241, DEFAULT}, {DEFAULT, DEFAULT}, 0, 0},
    [INK_TITLE] = {{DEFAULT, DEFAULT}, {DEFAULT, DEFAULT}, 0, 0},
    [INK_ACTIVE_TITLE] = {{16, 117}, {COLOR_BLACK, COLOR_CYAN}, 0, A_REVERSE},
    [INK_BAR] = {{252, 24}, {COLOR_WHITE, COLOR_BLUE}, 0, A_REVERSE},
    [INK_BAR_STRONG] = {{231, 24}, {COLOR_WHITE, COLOR_BLUE}, A_BOLD, A_REVERSE},
    [INK_BAR_ALERT] = {{16, 214}, {COLOR_BLACK, COLOR_YELLOW}, 0, A_BOLD},
    [INK_KEY] = {{38, DEFAULT}, {COLOR_CYAN, DEFAULT}, A_BOLD, 0},
    [INK_ERROR] = {{203, DEFAULT}, {COLOR_RED, DEFAULT}, A_BOLD, 0},
    [INK_CHANGED] = {{208, DEFAULT}, {COLOR_YELLOW, DEFAULT}, A_BOLD, 0},
    [INK_NAME] = {{74, DEFAULT}, {COLOR_CYAN, DEFAULT}, 0, 0},
    [INK_KEYWORD] = {{170, DEFAULT}, {COLOR_MAGENTA, DEFAULT}, 0, 0},
    [INK_TYPE] = {{37, DEFAULT}, {COLOR_CYAN, DEFAULT}, 0, 0},
    [INK_CUDA] = {{70, DEFAULT}, {COLOR_GREEN, DEFAULT}, 0, 0},
    [INK_NUMBER] = {{173, DEFAULT}, {COLOR_YELLOW, DEFAULT}, 0, 0},
    [INK_STRING] = {{136, DEFAULT}, {COLOR_YELLOW, DEFAULT}, 0, 0},
    [INK_COMMENT] = {{102, DEFAULT}, {COLOR_BLUE, DEFAULT}, 0, 0},
    [INK_BREAKPOINT] = {{196, DEFAULT}, {COLOR_RED, DEFAULT}, A_BOLD, 0},
    [INK_SPREAD] = {{72, DEFAULT}, {COLOR_GREEN, DEFAULT}, 0, 0},
    [INK_ALARM] = {{231, 160}, {COLOR_WHITE, COLOR_RED}, A_BOLD, A_REVERSE},
    [INK_FOUND] = {{231, 199}, {COLOR_WHITE, COLOR_MAGENTA}, A_BOLD, A_REVERSE},
};

static const short rich_marks[MARK_COLOURS] = {39, 214, 77, 205, 141, 44, 203, 184};
static const short basic_marks[] = {COLOR_CYAN,    COLOR_YELLOW, COLOR_GREEN,
                                    COLOR_MAGENTA, COLOR_RED,    COLOR_WHITE};
/* From dark violet to bright yellow, so that the order shows without telling hues apart. */
static const Colours rich_heat[HEAT_COLOURS] = {{252, 54}, {252, 61}, {231, 31}, {16, 37},
                                                {16, 72},  {16, 113}, {16, 149}, {16, 226}};
static const Colours basic_heat[] = {{COLOR_WHITE, COLOR_BLUE},
                                     {COLOR_BLACK, COLOR_CYAN},
                                     {COLOR_BLACK, COLOR_GREEN},
                                     {COLOR_BLACK, COLOR_YELLOW}};
static const short rich_shades[SHADE_COUNT] = {DEFAULT, 17, 238};

static Look looks[INK_COUNT][SHADE_COUNT];

static Style style_of(Ink ink)
{
    if (ink < INK_MARK)
        return styles[ink];
    if (ink >= INK_HEAT)
        return (Style){rich_heat[ink - INK_HEAT],
                       basic_heat[(ink - INK_HEAT) * COUNT(basic_heat) / HEAT_COLOURS], 0, 0};
    unsigned index = (ink - INK_MARK) % MARK_COLOURS;
    short rich = rich_marks[index], basic = basic_marks[index % COUNT(basic_marks)];
    if (ink >= INK_MARK_TEXT)
        return (Style){{rich, DEFAULT}, {basic, DEFAULT}, 0, 0};
    return (Style){{16, rich}, {COLOR_BLACK, basic}, 0, A_BOLD};
}

void theme_start(void)
{
    const char *refusal = getenv("NO_COLOR");
    bool coloured =
        !(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK;
    bool rich = coloured && COLORS >= 256 && COLOR_PAIRS > INK_COUNT * SHADE_COUNT;
    short pairs = 0;
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        Style style = style_of(ink);
        for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
            Colours colours = rich ? style.rich : style.basic;
            Look *look = &looks[ink][shade];
            *look = (Look){style.attributes | (coloured ? 0 : style.without_colour), 0};
            if (shade && !rich) {
                look->attributes |= shade == SHADE_CURSOR ? A_UNDERLINE : A_REVERSE;
            } else if (coloured) {
                if (shade && colours.back == DEFAULT)
                    colours = (Colours){(short)(colours.front == DEFAULT ? 231 : colours.front),
                                        rich_shades[shade]};
                init_pair(look->pair = ++pairs, colours.front, colours.back);
            }
        }
    }
}

Look theme_look(Ink ink, Shade shade)
{
    return looks[ink][shade];
}
