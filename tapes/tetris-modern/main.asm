; Modern Tetris for the 48K Spectrum, with music on a 128K.
;
; All the work is done in the interrupt: draw what the last frame decided while the beam is still
; above it, read the keys, and then decide the next. The beeper has whatever time is left.
;
; IX points to the player in hand. A label that starts with _ is local to its routine.
; Other registers are not kept, unless a routine says so.

        include "memory.asm"
        include "player.asm"
        include "mind.asm"

        org CODE_START

        jp start

; The keys that are being played with. An emulator can find them here and show them, so the place
; and the form of these bytes must not change.
        db "KEYS"
; How many people are playing. It is 0 in the menus.
people:         db 0
; A set of keys for each of them, as in `usual_keys`.
keys_in_use:    ds 2 * KEY_SET_SIZE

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
        call find_ay
        call restore_usual_keys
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
        call read_kempston
        ld hl, (display)
        call jump_to_hl
        push af
        call play_music
        call read_keys
        pop af
        jr c, frame_done
        ld hl, (scene)
        call jump_to_hl
        xor a
        ld (menu_key), a
frame_done:
        ei
        jp play_sound

; The routine that decides the next frame.
scene:  dw 0

; Changes it to HL.
set_scene:
        ld (scene), hl
        ret

        include "helpers.asm"
        include "keys.asm"
        include "bindings.asm"
        include "actions.asm"
        include "sound.asm"
        include "tune.asm"
        include "music.asm"
        include "tiles.asm"
        include "display.asm"
        include "canvas.asm"
        include "print.asm"
        include "pieces.asm"
        include "bag.asm"
        include "field.asm"
        include "well.asm"
        include "panel.asm"
        include "score.asm"
        include "countdown.asm"
        include "falling.asm"
        include "landing.asm"
        include "opponent.asm"
        include "survey.asm"
        include "search.asm"
        include "costs.asm"
        include "layouts.asm"
        include "menu.asm"
        include "game.asm"
        include "sprint.asm"
        include "pause.asm"
        include "ending.asm"
        include "results.asm"
        include "signing.asm"
        include "controls.asm"
        include "title.asm"

        if $ > STACK_TOP - STACK_SIZE
        .error "the program has run into its stack"
        endif
