#include "tui/theme.h"

enum { OWN = -1, BRIGHT = 8 }; /* OWN: the theme's plain text, or its background */
enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

typedef struct {
    short front, back;
} Colours;

/* The first four have 256 colours. The others have 16, and fold into 8. */
typedef enum { DARK, LIGHT, SAFE, PROJECTOR, BASIC_DARK, BASIC_LIGHT, BASIC_SAFE, PALETTE_COUNT } Palette;

typedef struct {
    short front[PALETTE_COUNT];
    attr_t attributes;
    attr_t without_colour; /* added when there is none */
} TextStyle;

typedef struct {
    Colours colours[PALETTE_COUNT];
    attr_t attributes, without_colour;
} BlockStyle;

/* clang-format off */

/* Dark and safe keep the terminal's background, and their mid-tones read on a light one too. Safe and projector
 * keep to hues that stay apart without telling red from green. */
static const TextStyle texts[INK_MARK] = {
    /*                 dark light safe proj  basic: dark  light    safe */
    [INK_PLAIN] =      {{OWN, OWN, OWN, OWN, OWN,         OWN,     OWN},    0, 0},
    [INK_DIM] =        {{245, 242, 245, 238, OWN,         OWN,     OWN},    0, 0},
    [INK_BOLD] =       {{OWN, OWN, OWN, OWN, OWN,         OWN,     OWN},    A_BOLD, 0},
    [INK_BORDER] =     {{241, 248, 241, 240, OWN,         OWN,     OWN},    0, 0},
    [INK_TITLE] =      {{OWN, OWN, OWN, OWN, OWN,         OWN,     OWN},    0, 0},
    [INK_KEY] =        {{38,  25,  39,  19,  CYAN,        BLUE,    CYAN},   A_BOLD, 0},
    [INK_ERROR] =      {{203, 160, 208, 124, RED,         RED,     YELLOW}, A_BOLD, 0},
    [INK_CHANGED] =    {{208, 166, 220, 124, YELLOW,      RED,     YELLOW}, A_BOLD, 0},
    [INK_NAME] =       {{74,  25,  74,  19,  CYAN,        BLUE,    CYAN},   0, 0},
    [INK_KEYWORD] =    {{170, 90,  175, 19,  MAGENTA,     MAGENTA, MAGENTA}, 0, 0},
    [INK_TYPE] =       {{37,  30,  75,  19,  CYAN,        BLUE,    CYAN},   0, 0},
    [INK_CUDA] =       {{70,  28,  39,  90,  GREEN,       BLUE,    CYAN},   0, 0},
    [INK_NUMBER] =     {{173, 130, 179, 88,  YELLOW,      RED,     YELLOW}, 0, 0},
    [INK_STRING] =     {{136, 94,  179, 88,  YELLOW,      RED,     YELLOW}, 0, 0},
    [INK_COMMENT] =    {{102, 243, 245, 239, BRIGHT + BLUE, BRIGHT + BLACK, BRIGHT + BLUE}, 0, 0},
    [INK_BREAKPOINT] = {{196, 160, 208, 160, RED,         RED,     YELLOW}, A_BOLD, 0},
    [INK_SPREAD] =     {{72,  29,  110, 23,  GREEN,       MAGENTA, CYAN},   0, 0},
};

static const BlockStyle blocks[INK_MARK] = {
    [INK_ACTIVE_TITLE] = {{{16, 117}, {231, 25}, {16, 117}, {231, 19},
                           {BLACK, CYAN}, {BRIGHT + WHITE, BLUE}, {BLACK, CYAN}}, 0, A_REVERSE},
    [INK_BAR] =          {{{252, 24}, {235, 153}, {252, 24}, {16, 252},
                           {WHITE, BLUE}, {WHITE, BLUE}, {WHITE, BLUE}}, 0, A_REVERSE},
    [INK_BAR_STRONG] =   {{{231, 24}, {16, 153}, {231, 24}, {16, 252},
                           {WHITE, BLUE}, {WHITE, BLUE}, {WHITE, BLUE}}, A_BOLD, A_REVERSE},
    [INK_BAR_ALERT] =    {{{16, 214}, {16, 214}, {16, 220}, {16, 220},
                           {BLACK, YELLOW}, {BLACK, YELLOW}, {BLACK, YELLOW}}, 0, A_BOLD},
    [INK_CAPTION] =      {{{231, 24}, {231, 25}, {231, 24}, {231, 18},
                           {WHITE, BLUE}, {WHITE, BLUE}, {WHITE, BLUE}}, A_BOLD, A_REVERSE},
    [INK_MATCH] =        {{{16, 220}, {16, 220}, {16, 220}, {16, 214},
                           {BLACK, YELLOW}, {BLACK, YELLOW}, {BLACK, YELLOW}}, 0, A_UNDERLINE | A_BOLD},
    [INK_ALARM] =        {{{231, 160}, {231, 160}, {231, 166}, {231, 124},
                           {WHITE, RED}, {WHITE, RED}, {WHITE, RED}}, A_BOLD, A_REVERSE},
    [INK_FOUND] =        {{{231, 199}, {231, 162}, {16, 231}, {231, 16},
                           {WHITE, MAGENTA}, {WHITE, MAGENTA}, {BLACK, WHITE}}, A_BOLD, A_REVERSE},
};

static const struct {
    Colours plain;
    Colours shades[SHADE_COUNT];                         /* `front` is for plain text */
    short marks[MARK_COLOURS], letters[MARK_COLOURS];    /* behind a black letter; of a letter on its own */
} palettes[PALETTE_COUNT] = {
    [DARK] = {{OWN, OWN}, {{0}, {231, 17}, {231, 238}},
              {39, 214, 77, 205, 141, 44, 203, 184}, {39, 214, 77, 205, 141, 44, 203, 184}},
    [LIGHT] = {{234, 231}, {{0}, {16, 230}, {16, 254}},
               {117, 215, 114, 218, 183, 80, 210, 185}, {26, 166, 28, 162, 92, 30, 160, 100}},
    [SAFE] = {{OWN, OWN}, {{0}, {231, 17}, {231, 238}},
              {74, 214, 253, 175, 227, 33, 166, 36}, {74, 214, 250, 175, 185, 33, 166, 36}},
    [PROJECTOR] = {{16, 231}, {{0}, {16, 228}, {16, 253}},
                   {75, 214, 250, 218, 227, 79, 209, 147}, {20, 130, 238, 125, 58, 23, 124, 55}},
    [BASIC_DARK] = {{OWN, OWN}, {{0}},
                    {CYAN, YELLOW, GREEN, MAGENTA, RED, WHITE, CYAN, YELLOW},
                    {CYAN, YELLOW, GREEN, MAGENTA, RED, WHITE, CYAN, YELLOW}},
    [BASIC_LIGHT] = {{BLACK, BRIGHT + WHITE}, {{0}},
                     {CYAN, YELLOW, GREEN, BRIGHT + MAGENTA, BRIGHT + RED, CYAN, YELLOW, GREEN},
                     {BLUE, RED, BLACK, MAGENTA, RED, BLUE, RED, BLACK}},
    [BASIC_SAFE] = {{OWN, OWN}, {{0}},
                    {CYAN, YELLOW, MAGENTA, WHITE, CYAN, YELLOW, MAGENTA, WHITE},
                    {CYAN, YELLOW, MAGENTA, WHITE, CYAN, YELLOW, MAGENTA, WHITE}},
};

/* From dark violet to bright yellow, so that the order shows without telling hues apart. */
static const Colours rich_heat[HEAT_COLOURS] = {{252, 54}, {252, 61}, {231, 31}, {16, 37},
                                                {16, 72},  {16, 113}, {16, 149}, {16, 226}};
static const Colours basic_heat[] = {{WHITE, BLUE}, {BLACK, CYAN}, {BLACK, GREEN}, {BLACK, YELLOW}};

/* clang-format on */

typedef struct {
    Colours colours;
    attr_t attributes, without_colour;
} Style;

static Look looks[INK_COUNT][SHADE_COUNT];

static Style style_of(Palette palette, Ink ink)
{
    bool rich = palette < BASIC_DARK;
    if (ink < INK_MARK && blocks[ink].without_colour)
        return (Style){blocks[ink].colours[palette], blocks[ink].attributes, blocks[ink].without_colour};
    if (ink < INK_MARK)
        return (Style){{texts[ink].front[palette], OWN}, texts[ink].attributes, texts[ink].without_colour};
    if (ink >= INK_HEAT)
        return (Style){rich ? rich_heat[ink - INK_HEAT]
                            : basic_heat[(ink - INK_HEAT) * COUNT(basic_heat) / HEAT_COLOURS],
                       0, 0};
    if (ink >= INK_MARK_TEXT)
        return (Style){{palettes[palette].letters[ink - INK_MARK_TEXT], OWN}, 0, 0};
    return (Style){{rich ? 16 : BLACK, palettes[palette].marks[ink - INK_MARK]}, 0, A_BOLD};
}

/* 0 for none. */
static int colour_count(Theme theme, ColourDepth depth)
{
    const char *refusal = getenv("NO_COLOR");
    if (theme == THEME_MONOCHROME || depth == COLOURS_NONE ||
        (depth == COLOURS_AUTO && refusal && *refusal) || !has_colors() || start_color() != OK ||
        use_default_colors() != OK)
        return 0;
    /* A terminal of direct colour numbers only its first eight as the others do. */
    int count = COLORS > 256 ? BRIGHT : COLORS;
    return depth == COLOURS_16 || COLOR_PAIRS <= INK_COUNT * SHADE_COUNT ? MIN(count, 16) : count;
}

static short within(short colour, short own, int count)
{
    colour = (short)(colour == OWN ? own : colour);
    return (short)(colour >= count ? colour - BRIGHT : colour);
}

void theme_start(Theme theme, ColourDepth depth)
{
    static const Palette choices[THEME_COUNT][2] = {[THEME_DARK] = {BASIC_DARK, DARK},
                                                    [THEME_LIGHT] = {BASIC_LIGHT, LIGHT},
                                                    [THEME_COLOUR_BLIND] = {BASIC_SAFE, SAFE},
                                                    [THEME_PROJECTOR] = {BASIC_LIGHT, PROJECTOR}};
    int count = colour_count(theme, depth);
    bool rich = count == 256;
    Palette palette = choices[theme][rich];
    Colours plain = palettes[palette].plain;
    short pairs = 0;
    for (Ink ink = 0; ink < INK_COUNT; ink++) {
        Style style = style_of(palette, ink);
        attr_t attributes = style.attributes | (count ? 0 : style.without_colour);
        if (palette == PROJECTOR && ink != INK_BORDER && ink != INK_DIM && ink != INK_COMMENT)
            attributes |= A_BOLD;
        if (count && palette == BASIC_LIGHT && theme_is_text(ink)) /* many terminals make bold colours pale */
            attributes &= ~A_BOLD;
        for (Shade shade = 0; shade < SHADE_COUNT; shade++) {
            Colours colours = style.colours, shaded = palettes[palette].shades[shade];
            Look *look = &looks[ink][shade];
            *look = (Look){attributes, 0};
            if (shade && !rich) { /* there are too few pairs for more */
                look->attributes |= shade == SHADE_CURSOR ? A_UNDERLINE : A_REVERSE;
                look->pair = looks[colours.back == OWN ? INK_PLAIN : ink][SHADE_NONE].pair;
            } else if (count) {
                Colours own = shade ? shaded : plain;
                init_pair(look->pair = ++pairs, within(colours.front, own.front, count),
                          within(colours.back, own.back, count));
            }
        }
    }
}

bool theme_is_text(Ink ink)
{
    return ink < INK_MARK && !blocks[ink].without_colour;
}

Look theme_look(Ink ink, Shade shade)
{
    return looks[ink][shade];
}
