; What a landing is worth: points, levels, and garbage for the other player.

LINES_PER_LEVEL equ 10
LAST_LEVEL      equ 15
COMBO_STEP      equ 0x0050
MOST_GARBAGE    equ VISIBLE_ROWS

; For each level: (0.8 - 0.007 n) to the power of n seconds a row, where n is one less.
speeds: dw 5, 6, 8, 11, 14, 20, 27, 38, 54, 80, 119, 181, 282, 447, 724

; Points are in BCD, and are multiplied by the level. A feat keeps a streak going, and the second
; figure of each pair is for one that is back-to-back.
IS_FEAT         equ 0
REWARD_NEWS     equ 1
REWARD_POINTS   equ 3
REWARD_ROWS     equ 5
STREAK_OFFSET   equ 3
reward  macro feat, news, points, sent, streak_points, streak_sent
        db feat
        dw news, points
        db sent
        dw streak_points
        db streak_sent
        endm

rewards:
        reward 0, no_news, 0x0000, 0, 0, 0
        reward 0, no_news, 0x0100, 0, 0, 0
        reward 0, double_news, 0x0300, 1, 0, 0
        reward 0, triple_news, 0x0500, 2, 0, 0
        reward 1, tetris_news, 0x0800, 4, 0x1200, 5
spin_rewards:
        reward 0, spin_news, 0x0400, 0, 0, 0
        reward 1, spin_single_news, 0x0800, 2, 0x1200, 2
        reward 1, spin_double_news, 0x1200, 4, 0x1800, 4
        reward 1, spin_triple_news, 0x1600, 6, 0x2400, 6

double_news:            db " DOUBLE ", 0
triple_news:            db " TRIPLE ", 0
tetris_news:            db "* TETRIS ", 0
spin_news:              db "* T-SPIN ", 0
spin_single_news:       db "*T-SPIN SINGLE", 0
spin_double_news:       db "*T-SPIN DOUBLE", 0
spin_triple_news:       db "*T-SPIN TRIPLE", 0

; DE += HL in BCD, stopping at 9999.
add_bcd:
        ld a, e
        add a, l
        daa
        ld e, a
        ld a, d
        adc a, h
        daa
        ld d, a
        ret nc
        ld de, 0x9999
        ret

; Adds the BCD points DE to the score, B times.
add_points:
        ld l, SCORE + 3
        call in_player
_again: ld a, (hl)
        add a, e
        daa
        ld (hl), a
        dec l
        ld a, (hl)
        adc a, d
        daa
        ld (hl), a
        rept 2
        dec l
        ld a, (hl)
        adc a, 0
        daa
        ld (hl), a
        endm
        ld l, SCORE + 3
        djnz _again
        cp 0x10
        ret c
        ld a, 0x99
        ld (ix + SCORE), 0x09
        ld (ix + SCORE + 1), a
        store_word SCORE + 2, a, a
        ret

; E points for each of A rows, which must be at least one.
score_drop:
        ld b, a
        xor a
_row:   add a, e
        daa
        djnz _row
        ld e, a
        ld d, b
        inc b
        call add_points
        jp draw_score

; For A rows, with HL at `rewards` or `spin_rewards`.
score_landing:
        ld c, a
        add a, a
        add a, a
        add a, a
        add a, c
        call add_a_to_hl
        push hl
        pop iy
        push bc
        ld l, (iy + REWARD_NEWS)
        ld h, (iy + REWARD_NEWS + 1)
        ld a, (hl)
        or a
        call nz, show_news
        pop bc

        ld hl, land_sound
        ld a, c
        or a
        jr nz, _has_cleared
        store_word COMBO_POINTS, a, a
        jr _reward
_has_cleared:
        ld hl, clear_sound
        ld a, (iy + IS_FEAT)
        ld b, (ix + IS_ON_STREAK)
        ld (ix + IS_ON_STREAK), a
        or a
        jr z, _reward
        ld hl, feat_sound
        ld (ix + HAS_MORE_NEWS), b
        djnz _reward
        ld de, STREAK_OFFSET
        add iy, de
_reward:
        call player_sound
        ld e, (iy + REWARD_POINTS)
        ld d, (iy + REWARD_POINTS + 1)
        load_word h, l, COMBO_POINTS
        call add_bcd
        ld b, (ix + LEVEL)
        call add_points
        ld a, c
        or a
        jp z, draw_score

        load_word d, e, COMBO_POINTS
        ld hl, COMBO_STEP
        call add_bcd
        store_word COMBO_POINTS, d, e
        ld a, (iy + REWARD_ROWS)
        call send_garbage
        call count_lines
        jp draw_figures

; A rows cancel any that are waiting for this player, and the rest go to the other. Keeps C.
send_garbage:
        ld b, a
        ld a, (ix + GARBAGE)
        sub b
        ld (ix + GARBAGE), a
        ret nc
        ld (ix + GARBAGE), 0
        neg
        ld b, a
        ld a, ixh
        xor HIGH (player_1 XOR player_2)
        ld h, a
        ld l, GARBAGE
        ld a, (hl)
        add a, b
        ld (hl), a
        cp MOST_GARBAGE
        ret c
        ld (hl), MOST_GARBAGE
        ret

; C more of them.
count_lines:
        ld d, (ix + LINES)
        ld e, (ix + LINES + 1)
        ld h, 0
        ld l, c
        call add_bcd
        ld (ix + LINES), d
        ld (ix + LINES + 1), e
        ld a, (ix + LINES_TO_LEVEL)
        sub c
        ld (ix + LINES_TO_LEVEL), a
        dec a
        ret p
        ld a, (ix + LEVEL)
        cp LAST_LEVEL
        ld hl, level_sound
        call c, player_sound
next_level:
        ld a, (ix + LINES_TO_LEVEL)
        add a, LINES_PER_LEVEL
        ld (ix + LINES_TO_LEVEL), a
        ld a, (ix + LEVEL)
        cp LAST_LEVEL
        ret z
        inc (ix + LEVEL)
        ld hl, speeds
        call word_in_table
        store_word SPEED, h, l
        ret
