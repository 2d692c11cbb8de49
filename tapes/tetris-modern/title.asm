; The title screen.

TITLE_BEST_PLACE equ 22 * 256 + 15

title_texts:
        text 1, 4, "#555 777 222 44  111 333"
        text 2, 4, "# 5  7    2  4 4  1  3"
        text 3, 4, "# 5  77   2  44   1  333"
        text 4, 4, "# 5  7    2  4 4  1    3"
        text 5, 4, "# 5  777  2  4 4 111 333"
        text 8, 1, "*1* ONE PLAYER   *2* TWO PLAYERS"
        text 11, 12, "Alone  Left  Right"
        text 12, 1, "Move       *O P    Q E   Y I"
        text 13, 1, "Turn       *Q S    C F   M K"
        text 14, 1, "Soft drop  *L      W     U"
        text 15, 1, "Hard drop  *SPACE  2     7"
        text 16, 1, "Hold       *X      C+F   M+K"
        text 17, 1, "Pause      *ENTER"
        text 19, 1, "Kempston: *up* turns, *fire* drops"
        text 22, 10, "*BEST"
        db END_OF_TEXTS

show_title:
        ld hl, at_title
        call new_screen
        ld hl, title_texts
        call print_texts
        ld de, TITLE_BEST_PLACE
        jp draw_best

at_title:
        call stir_luck
        ld a, (lone_key)
        cp KEY_2
        ld b, 2
        jr z, _start
        dec b
        cp KEY_1
        jr z, _start
        ld a, (stick)
        bit HARD_DROP, a
        ret z
_start: ld a, b
        jp start_game
