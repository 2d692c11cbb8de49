        DEVICE ZXSPECTRUM48
        STRUCT Ent
x       BYTE 1
y       BYTE 7
        ENDS
SPEED   EQU 40000
        ORG 32768
start:  ld ix, hero
        ld b, 3
.loop:  ld a, (ix+Ent.y)  ; LOGPOINT [hero] b=${b} y=${(hero.y):hex} ${w@(hero):hex}
        djnz .loop
        ret
other:  ld b, 2
.loop:  djnz .loop
        ret
check:  ld (guard), a   ; ASSERTION a < 5 && b@(hero) == 1
        ret
hero:   Ent
guard:  db 0            ; WPMEM, 1, w

; Each overlay is copied to 49152, and called there.
both:   ld hl, first
        call load
        ld hl, second
        call load
        ld hl, third
load:   ld de, 49152
        ld bc, 16
        ldir
        jp 49152
first:  DISP 49152
red:    ld a, 2
        out (254), a
        ret
        ENT
second: DISP 49152
green:  ld a, 4
        out (254), a
        ret
        ENT
third:  DISP 49152
count:  inc hl
        inc hl
        ret
        ENT
        SAVEBIN "game.bin", start, $-start
