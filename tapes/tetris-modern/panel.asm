; Draws what is beside the well: the next and held pieces, the figures, and the news.

PREVIEW_BOX     equ 0xFF00
PREVIEW_PITCH   equ 3
SCORE_DIGITS    equ 7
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
        load_word d, e, LEVEL_AT
        ld a, (ix + LEVEL)
        call print_small_number
draw_score:
        load_word d, e, SCORE_AT
        ld l, SCORE
        call in_player
        bit 0, (ix + IS_SCORE_FLUSH_LEFT)
        jp nz, print_flush_left
; Prints at DE the score that starts at HL.
print_score:
        inc hl
        inc hl
        inc hl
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
; The news is cut into the ground under the well.
draw_news:
        push hl
        ld d, FLOOR_LINE
        ld e, (ix + NEWS_COLUMN)
        ld bc, NEWS_WIDTH * 256 + GROUND
        call draw_across
        pop hl
        ld b, NEWS_WIDTH
        jp print_centred
