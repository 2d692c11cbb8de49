; What a player can do, and what is kept for each player, as offsets from IX.

; Actions, as bits. The first five are a joystick's right, left, down, up and fire.
GO_RIGHT        equ 0
GO_LEFT         equ 1
SOFT_DROP       equ 2
TURN_RIGHT      equ 3
HARD_DROP       equ 4
TURN_LEFT       equ 5
HOLD            equ 6
ACTIONS         equ 7

; A set is a key for each action, and then a joystick. With no key for hold, both turns together do it.
SET_STICK       equ ACTIONS
KEY_SET_SIZE    equ ACTIONS + 1

offset  defl 0
member  macro name, size
name    equ offset
offset  defl offset + size
        endm

; A layout gives these. A place is a column and then a row.
        member HALVES, 1                ; the halves of the screen that are this player's
        member KEY_TABLE, 2
        member WELL_COLUMN, 1
        member METER_COLUMN, 1
        member METER_WALL, 1            ; the tile of the wall in that column
        member HOLD_AT, 2
        member NEXT_AT, 2
        member NEXT_COUNT, 1
        member SCORE_AT, 2
        member IS_SCORE_FLUSH_LEFT, 1
        member LEVEL_AT, 2
        member LINES_AT, 2
        member NEWS_COLUMN, 1
LAYOUT_SIZE equ offset

        member STATE, 2                 ; the routine for the next frame
        member TIMER, 1
        member HAS_LOST, 1
        member STRENGTH, 1              ; 0 for a person, or else the computer's, from 1
        member HAS_LANDED, 1            ; set by each landing, for the computer to notice

        member KEYS, 1                  ; actions whose keys are down
        member PRESSED, 1               ; those that have yet to be done
        member DIRECTION, 1             ; -1, 0 or 1
        member REPEAT_WAIT, 1

        member PIECE, 1
        member TURN, 1                  ; 0, R, 2 and L are 0 to 3
        member BOX_X, 1                 ; 3 puts the left of its box in column a
        member BOX_Y, 1                 ; the row of the top of its box
        member SHADOW_Y, 1
        member LOWEST_Y, 1
        member HAS_TURNED, 1            ; the last thing that it did was to turn
        member SPEED, 2                 ; rows a frame, in 256ths
        member FALLEN, 1                ; 256ths of the next row
        member RESTED, 1                ; frames on the ground
        member RESTARTS, 1              ; times that a move may yet restart that count
        member HELD, 1
        member HAS_HELD, 1

; What is on the canvas.
        member DRAWN_SHAPE, 2
        member DRAWN_X, 1
        member DRAWN_Y, 1
        member DRAWN_SHADOW_Y, 1
        member DRAWN_GARBAGE, 1
        member NEWS_TIMER, 1
        member HAS_MORE_NEWS, 1

        member SEED, 2
        member BAG_SIZE, 1
        member BAG, 7
QUEUE_SIZE equ 5
        member QUEUE, QUEUE_SIZE

; Figures are in BCD, highest byte first.
        member SCORE, 4
        member LINES, 2
        member LEVEL, 1                 ; in binary
        member LINES_TO_LEVEL, 1
        member COMBO_POINTS, 2          ; a word, lowest byte first
        member IS_ON_STREAK, 1          ; the last clear was a tetris or a T-spin
        member GARBAGE, 1               ; rows that are waiting to rise

; A word for each row, from the bottom up. Column a is bit 12, and the walls and floor are set.
FLOOR_ROWS      equ 4
MASK_ROWS       equ 40
MASKS           equ 128
; The same rows as tiles, laid out as on the canvas, from TOP_ROW down.
COLOURS         equ 256
PLAYER_SIZE     equ 1024

WIDTH           equ 10
WALL_WIDTH      equ 3
VISIBLE_ROWS    equ 20
SPAWN_ROW       equ 22
; The two rows in which pieces appear are drawn too, above the ends of the walls.
DRAWN_ROWS      equ SPAWN_ROW
TOP_ROW         equ 24
EMPTY_ROW       equ 0xE007
