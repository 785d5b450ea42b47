/* Colours, as 0xRRGGBB, and the sizes that panes share. */
#ifndef GCNSIM_VIEWER_DRAW_THEME_H
#define GCNSIM_VIEWER_DRAW_THEME_H

enum {
    COLOR_WINDOW = 0x101318,
    COLOR_WELL = 0x15181e, /* behind the image */
    COLOR_PANE = 0x1b1f27,
    COLOR_HEADER = 0x222731,
    COLOR_BUTTON = 0x2d3441,
    COLOR_HOVER = 0x3a4354,
    COLOR_CURRENT = 0x263c5a,
    COLOR_WHITE = 0xffffff,
    COLOR_TEXT = 0xdce1e9,
    COLOR_DIM = 0x9aa4b4,
    COLOR_FAINT = 0x6b7586,
    COLOR_ACCENT = 0x6cb4ff,

    COLOR_LIVE = 0x4fb486,
    COLOR_HELPER = 0xe6b84f,
    COLOR_KILLED = 0xea5f55,
    COLOR_DEMOTED = 0xb28cf5,
    COLOR_INACTIVE = 0x485162,
    COLOR_MASKED = 0xf09a4a,
    COLOR_FAILED_EARLY = 0x4f86e8,
    COLOR_FAILED_LATE = 0x52d0dd,
    COLOR_FINDING = 0xff74c0,
    COLOR_NOTE = 0xd9d06a,
};

enum { MARGIN = 10, GAP = 6, LINE_HEIGHT = 17, ROW_HEIGHT = 22, HEADER_HEIGHT = 28 };

#endif
