; Draws what is beside the well: the next and held pieces, the figures, and the news.

PREVIEW_BOX     equ 0xFF00
PREVIEW_PITCH   equ 3
SCORE_DIGITS    equ 7
NEWS_LINE       equ 23
NEWS_WIDTH      equ 13
NEWS_TIME       equ 60                  ; frames

; Piece A at DE.
draw_preview:
        push af
        ld b, 2
        call touch
        push hl
        ld de, PREVIEW_BOX
        ld c, EMPTY
        call stamp
        pop hl
        pop af
        push hl
        ld b, a
        ld c, 0
        call shape_of
        ld c, b
        pop hl
        jp stamp

draw_held:
        load_word d, e, HOLD_AT
        ld a, (ix + HELD)
        jr draw_preview

draw_queue:
        load_word d, e, NEXT_AT
        ld l, QUEUE
        call in_player
        ld b, (ix + NEXT_COUNT)
_piece: push bc
        push de
        push hl
        ld a, (hl)
        call draw_preview
        pop hl
        pop de
        pop bc
        inc l
        ld a, d
        add a, PREVIEW_PITCH
        ld d, a
        djnz _piece
        ret

draw_figures:
        load_word d, e, LINES_AT
        ld l, LINES + 1
        call in_player
        ld c, 4
        call print_number
        ld b, (ix + LEVEL)
        xor a
_count: add a, 1
        daa
        djnz _count
        ld hl, level_in_bcd
        ld (hl), a
        load_word d, e, LEVEL_AT
        ld c, 2
        call print_number
draw_score:
        load_word d, e, SCORE_AT
        ld l, SCORE + 3
        call in_player
        ld c, SCORE_DIGITS
        jp print_number

level_in_bcd:   db 0

; At DE.
draw_best:
        ld hl, best_score + 3
        ld c, SCORE_DIGITS
        jp print_number

back_to_back_news:
        db "*BACK-TO-BACK"
no_news:
        db 0

update_news:
        ld a, (ix + NEWS_TIMER)
        or a
        ret z
        dec (ix + NEWS_TIMER)
        ret nz
        ld a, (ix + HAS_MORE_NEWS)
        ld (ix + HAS_MORE_NEWS), 0
        or a
        ld hl, no_news
        jr z, draw_news
        ld hl, back_to_back_news
; The text at HL, for a while.
show_news:
        ld (ix + NEWS_TIMER), NEWS_TIME
draw_news:
        push hl
        ld d, NEWS_LINE
        ld e, (ix + NEWS_COLUMN)
        ld bc, NEWS_WIDTH * 256 + ' '
        call draw_across
        pop hl
        jp print

; The text at HL, across the whole of that line.
draw_notice:
        push hl
        ld a, BOTH_HALVES
        ld (halves), a
        ld de, NEWS_LINE * 256
        ld bc, COLUMNS * 256 + ' '
        call draw_across
        pop hl
        jp print
