; The pause, which is a menu in a box over the game.

PAUSE_TOP       equ 7
PAUSE_ROWS      equ 8
PAUSE_MUSIC_PLACE equ (PAUSE_TOP + 4) * 256 + BOX_COLUMN + 11

pause_texts:
        text PAUSE_TOP + 1, BOX_COLUMN + 5, "*PAUSED"
        db END_OF_TEXTS

pause_menu:
        menu_at BOX_COLUMN + 1, resume_game
        item KEY_G, PAUSE_TOP + 3, resume_game, "*G* Go on"
        setting KEY_M, PAUSE_TOP + 4, change_music_in_pause, "*M* Music"
        item KEY_A, PAUSE_TOP + 5, play_again, "*A* Again"
        item KEY_0, PAUSE_TOP + 6, quit_game, "*0* Quit"
        db END_OF_MENU

pause_game:
        call stop_tune
        ld hl, canvas + PAUSE_TOP * COLUMNS
        ld de, under_box
        ld bc, PAUSE_ROWS * COLUMNS
        ldir
        ld d, PAUSE_TOP
        ld a, PAUSE_ROWS - 2
        call draw_box
        ld hl, pause_texts
        call print_texts
        ld hl, pause_menu
        call open_menu
        ld hl, in_menu
        call set_scene
        jr draw_music_in_pause

change_music_in_pause:
        call toggle_music
draw_music_in_pause:
        ld de, PAUSE_MUSIC_PLACE
        jp draw_music_setting

resume_game:
        ld de, PAUSE_TOP * 256
        ld b, PAUSE_ROWS
        call touch
        ex de, hl
        ld hl, under_box
        ld bc, PAUSE_ROWS * COLUMNS
        ldir
        call unroll_changes
        call resume_tune
        ld hl, ignore_held_keys
        call for_each_player
        ld hl, playing
        jp set_scene

; A key that is down already is not a new press. BREAK or fire would otherwise drop the piece.
ignore_held_keys:
        ld a, (ix + STRENGTH)
        or a
        ret nz
        ld (ix + KEYS), ALL_ACTIONS
        ret

; A score counts even if its game is left unfinished.
play_again:
        call record_result
        jp restart_game
quit_game:
        call record_result
        jp show_title
