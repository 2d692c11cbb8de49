        device zxspectrum128
        include "lib.inc"
LIVES   equ 3
        org $8000
start:  di
        page_in 1
        call music
        page_in 3
.again: call level
        call clear
done:   jr done
        include "clear.asm"
        page 1
        org $C000
music:  ld a, 1
        ld (tune), a
        ret
tune:   db 0, 1, 2, 3, 4, 5
        page 3
        org $C000
level:  ld a, 3
        ld (score), a
        ret
score:  db 0
        savesna "game.sna", start
        labelslist "game.l"
        cspectmap "game.map"
