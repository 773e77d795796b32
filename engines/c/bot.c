/* A Connect Four bot for fourney. To make it stronger, improve `choose`. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 7, ROWS = 6 };
typedef enum { EMPTY, RED, YELLOW } Disc;

/* Columns count from 0 on the left, rows from 0 at the bottom. Copy a board to try a move. */
typedef struct {
    Disc cells[COLUMNS][ROWS];
    int heights[COLUMNS];
    Disc me, opponent; /* `me` is always the side to move */
} Board;

static bool legal(const Board *board, int column) { return board->heights[column] < ROWS; }

static void play(Board *board, int column) {
    Disc mover = board->me;
    board->cells[column][board->heights[column]++] = mover;
    board->me = board->opponent;
    board->opponent = mover;
}

/* How many of `disc` lie in a row beyond the column's lowest empty cell, in one direction. */
static int run(const Board *board, int column, Disc disc, int dx, int dy) {
    int length = 0, x = column + dx, y = board->heights[column] + dy;
    for (; x >= 0 && x < COLUMNS && y >= 0 && y < ROWS && board->cells[x][y] == disc; length++) {
        x += dx;
        y += dy;
    }
    return length;
}

/* Would `disc`, dropped into this legal column, make four? */
static bool wins(const Board *board, int column, Disc disc) {
    static const int lines[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (int i = 0; i < 4; i++) {
        int dx = lines[i][0], dy = lines[i][1];
        if (run(board, column, disc, dx, dy) + run(board, column, disc, -dx, -dy) >= 3) return true;
    }
    return false;
}

/* The number after a key such as " budget=" (ms), " depth=" or " nodes=", or else `absent`. */
static double number(const char *request, const char *key, double absent) {
    const char *found = strstr(request, key);
    return found ? strtod(found + strlen(key), NULL) : absent;
}

/* Pick a legal column. */
static int choose(const Board *board, const char *request) {
    const Disc discs[2] = {board->me, board->opponent}; /* win, or else block */
    for (int i = 0; i < 2; i++)
        for (int column = 0; column < COLUMNS; column++)
            if (legal(board, column) && wins(board, column, discs[i])) return column;

    /* A parameter, with its default. `fourney tune` can find a better value. */
    double centre = number(request, " centre=", 1);
    /* Draw lots, with more tickets near the centre. The seed makes games repeatable. */
    long tickets[COLUMNS], count = 0;
    for (int column = 0; column < COLUMNS; column++) {
        tickets[column] = legal(board, column) ? 1 + (long)(centre * (3 - abs(column - 3))) : 0;
        count += tickets[column];
    }
    int column = 0;
    for (long lot = (long)number(request, " seed=", 0) % count; lot >= tickets[column]; column++)
        lot -= tickets[column];
    return column;
}

int main(void) {
    /* A request looks like "4453 budget=100 seed=7"; "-" is the empty board. */
    char request[32768];
    while (fgets(request, sizeof request, stdin)) {
        Board board = {.me = RED, .opponent = YELLOW};
        for (const char *move = request; *move >= '1' && *move <= '7'; move++)
            play(&board, *move - '1');
        /* Standard output is for moves alone: debug with fprintf(stderr, ...). */
        printf("%d\n", choose(&board, request) + 1);
        fflush(stdout);
    }
    return 0;
}
