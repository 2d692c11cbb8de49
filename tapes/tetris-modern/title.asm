; The title screen, beside which the computer plays by itself.

LEVEL_PLACE     equ 13 * 256 + 13
RIVAL_PLACE     equ 14 * 256 + 13
MUSIC_PLACE     equ 15 * 256 + 13
TITLE_BEST_PLACE equ 23 * 256 + 7

title_texts:
        text 1, 0, "#555 77 222 44  1 33"
        text 2, 0, "# 5  7   2  4 4 1 3"
        text 3, 0, "# 5  77  2  44  1 33"
        text 4, 0, "# 5  7   2  4 4 1  3"
        text 5, 0, "# 5  77  2  4 4 1 33"
        text 23, 2, "*BEST"
        text 23, 17, "*DEMO*      rows"
        db END_OF_TEXTS

title_menu:
        menu_at 0, do_nothing
        item KEY_1, 8, start_marathon, "*1* ONE PLAYER"
        item KEY_2, 9, start_duel, "*2* TWO PLAYERS"
        item KEY_3, 10, start_versus, "*3* VS COMPUTER"
        item KEY_4, 11, start_sprint, "*4* 40-ROW SPRINT"
        setting KEY_L, 13, change_level, "*L* Level"
        setting KEY_C, 14, change_rival, "*C* Computer"
        setting KEY_M, 15, change_music, "*M* Music"
        item KEY_K, 17, show_controls, "*K* Keys, joysticks"
        item KEY_B, 18, show_results, "*B* Best results"
        db END_OF_MENU

; Empties the screen for the scene at HL, in which nobody is playing.
new_menu_screen:
        xor a
        ld (people), a
        jp new_screen

show_title:
        ld hl, at_title
        call new_menu_screen
        ld a, (is_tune_wanted)
        or a
        call z, restart_tune
        ld hl, title_texts
        call print_texts
        ld hl, title_menu
        call open_menu
        call draw_settings
        ld hl, best_score
        ld de, TITLE_BEST_PLACE
        call print_flush_left
start_demo:
        call draw_ground
        ld ix, player_1
        ld hl, demo_layout
        ld a, 1
        call start_player
        ld hl, entering
        ld a, 1
        call set_state
        ld a, HARD
        jp start_opponent

; A scene.
at_title:
        ld a, (menu_key)
        or a
        jp nz, in_menu
        call play_frame
        bit 0, (ix + HAS_LOST)
        ret z
        call use_both_halves
        call unroll_changes
        jr start_demo

change_level:
        ld hl, first_level
        ld b, LAST_LEVEL
        jr change_setting
change_rival:
        ld hl, rival_strength
        ld b, HARD
change_setting:
        call step_round
        jr draw_settings
change_music:
        call toggle_music
draw_settings:
        ld de, LEVEL_PLACE
        ld bc, 2 * 256 + ' '
        call draw_across
        ld a, (first_level)
        cp 10
        jr nc, _is_placed
        dec e
_is_placed:
        call print_small_number
        ld a, (rival_strength)
        ld de, RIVAL_PLACE
        call print_strength
        ld de, MUSIC_PLACE
        jp draw_music_setting

do_nothing:
        ret
