; Menus. A row is chosen by its own key, or by moving the cursor to it and pressing ENTER or fire.

; A menu is its column and the routine for BREAK, and then its items.
MENU_ITEMS      equ 3
menu_at macro column, on_break
        db column
        dw on_break
        endm

; An item's routine gets a step of 1 in C. A setting's also gets -1 and 1 for left and right.
ITEM_KEY        equ 0
ITEM_ROW        equ 1
ITEM_IS_SETTING equ 2
ITEM_ROUTINE    equ 3
ITEM_TEXT       equ 5
item    macro hot_key, row, routine, words
        db hot_key, row, 0
        dw routine
        db words, 0
        endm
setting macro hot_key, row, routine, words
        db hot_key, row, 1
        dw routine
        db words, 0
        endm
END_OF_MENU     equ NO_KEY

menu:           dw 0
item_count:     db 0
cursor:         db 0                    ; from 1

; Draws the menu at HL, with the cursor on its first item.
open_menu:
        ld (menu), hl
        xor a
        ld (item_count), a
        inc a
        ld (cursor), a
        call find_item
_item:  ld hl, item_count
        inc (hl)
        call item_place
        inc e
        inc e
        call item_text
        call print
        call next_item
        jr nz, _item
show_cursor:
        ld c, '>'
; Draws tile C where the cursor is.
draw_cursor:
        ld a, (cursor)
        call find_item
        call item_place
        ld b, 1
        jp draw_across

; IY = item number A. Keeps C.
find_item:
        ld iy, (menu)
        ld de, MENU_ITEMS
        add iy, de
        ld b, a
_item:  dec b
        ret z
        call next_item
        jr _item

; Moves IY to the next item, with Z if there is none. Keeps BC.
next_item:
        call item_text
        call skip_text
        push hl
        pop iy
        ld a, (hl)
        cp END_OF_MENU
        ret

; HL = the words of the item at IY. Keeps BC and DE.
item_text:
        push iy
        pop hl
        ld a, ITEM_TEXT
        jp add_a_to_hl

; DE = the place for the cursor beside the item at IY. Keeps BC.
item_place:
        ld hl, (menu)
        ld e, (hl)
        ld d, (iy + ITEM_ROW)
        ret

; A scene, or a part of one.
in_menu:
        call stir_luck
        ld a, (menu_key)
        or a
        ret z
        ld hl, halves
        ld (hl), BOTH_HALVES
        ld c, 1
        cp MENU_DOWN
        jr z, _move
        cp MENU_RIGHT
        jr z, _adjust
        cp MENU_FIRE
        jr z, _choose
        cp KEY_ENTER
        jr z, _choose
        ld c, -1
        cp MENU_UP
        jr z, _move
        cp MENU_LEFT
        jr z, _adjust
        cp MENU_BREAK
        jr z, _break

        ld c, a
        ld a, 1
        call find_item
_search:
        ld a, (iy + ITEM_KEY)
        cp c
        jr z, _found
        call next_item
        jr nz, _search
        ret
_found: ld c, 1
        jr _run
_adjust:
        ld a, (cursor)
        call find_item
        bit 0, (iy + ITEM_IS_SETTING)
        ret z
_choose:
        ld a, (cursor)
        call find_item
_run:   ld hl, turn_sound
        call start_sound
        ld l, (iy + ITEM_ROUTINE)
        ld h, (iy + ITEM_ROUTINE + 1)
        jp (hl)
_break: ld hl, (menu)
        inc hl
        xor a
        call word_in_table
        jp (hl)
_move:  push bc
        ld c, ' '
        call draw_cursor
        pop bc
        ld a, (item_count)
        ld b, a
        ld hl, cursor
        call step_round
        ld hl, move_sound
        call start_sound
        jp show_cursor

BOX_COLUMN      equ 8
BOX_WIDTH       equ 16

; Draws an empty box over a game, with its top in row D and A rows inside it. Each block is drawn
; over most of the one before.
draw_box:
        ld hl, halves
        ld (hl), BOTH_HALVES
        push af
        add a, 2
        push af
        ld e, BOX_COLUMN
        ld bc, BOX_WIDTH * 256 + LEFT_WALL
        call draw_block
        pop af
        push af
        inc e
        ld bc, 256 * (BOX_WIDTH - 1) + RIGHT_WALL
        call draw_block
        pop af
        ld bc, 256 * (BOX_WIDTH - 2) + GROUND
        call draw_block
        pop af
        inc d
        ld c, ' '
        call draw_block
        jp unroll_changes
