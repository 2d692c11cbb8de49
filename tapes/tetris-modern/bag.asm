; The order of the pieces. Each player has a bag, and both start from the same seed.

; It moves on every frame, so that the moment at which a game starts decides its pieces.
luck:   dw 1982

; HL = a new random number.
stir_luck:
        ld hl, (luck)
        call scramble
        ld (luck), hl
        ret

; A = a piece from the bag, which is filled again when it is empty.
draw_from_bag:
        ld a, (ix + BAG_SIZE)
        or a
        jr nz, _choose
        ld l, BAG
        call in_player
        ld a, I_PIECE
        ld b, PIECES
        ld (ix + BAG_SIZE), b
_put:   ld (hl), a
        inc l
        inc a
        djnz _put
_choose:
        load_word h, l, SEED
        call scramble
        store_word SEED, h, l
        ld b, (ix + BAG_SIZE)
        call scale
        add a, BAG
        ld e, a
        ld d, ixh
        ; The last piece in the bag takes the place of the chosen one.
        dec (ix + BAG_SIZE)
        ld a, (ix + BAG_SIZE)
        add a, BAG
        ld l, a
        ld h, d
        ld b, (hl)
        ex de, hl
        ld a, (hl)
        ld (hl), b
        ret

; A = the piece at the head of the queue, which moves up.
take_next:
        call draw_from_bag
        ld l, QUEUE + QUEUE_SIZE - 1
        call in_player
        ld b, QUEUE_SIZE
_move:  ld c, (hl)
        ld (hl), a
        ld a, c
        dec l
        djnz _move
        ret
