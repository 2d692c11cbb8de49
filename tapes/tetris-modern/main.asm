; Modern Tetris for the 48K Spectrum.
;
; All the work is done in the interrupt: read the keys, draw what the last frame decided while the
; beam is still above it, and then decide the next. Sound has whatever time is left.
;
; IX points to the player in hand. A label that starts with _ is local to its routine.
; Other registers are not kept, unless a routine says so.

        include "memory.asm"
        include "player.asm"

        org CODE_START

start:
        di
        ld sp, STACK_TOP
        xor a
        out (ULA_PORT), a
        ld hl, WORK_START
        ld bc, WORK_END - WORK_START
        call fill
        call make_tiles
        call make_spreads
        call clear_screen
        call show_title

        ; Whatever byte is on the bus, the vector is the same.
        ld hl, VECTORS
        ld bc, 257
        ld a, HIGH HANDLER
        call fill
        ld a, JP_OPCODE
        ld (HANDLER), a
        ld hl, each_frame
        ld (HANDLER + 1), hl
        ld a, HIGH VECTORS
        ld i, a
        im 2
        jr frame_done

; It never returns to the sound that it has interrupted.
each_frame:
        ld sp, STACK_TOP
        call read_keys
        ld hl, (display)
        call jump_to_hl
        ld hl, (scene)
        call jump_to_hl
frame_done:
        ei
        jp play_sound

scene:  dw 0

        include "helpers.asm"
        include "keys.asm"
        include "sound.asm"
        include "tiles.asm"
        include "display.asm"
        include "canvas.asm"
        include "pieces.asm"
        include "bag.asm"
        include "field.asm"
        include "well.asm"
        include "panel.asm"
        include "score.asm"
        include "falling.asm"
        include "landing.asm"
        include "layouts.asm"
        include "game.asm"
        include "title.asm"

        if $ > STACK_TOP - STACK_SIZE
        .error "the program has run into its stack"
        endif
