#program odd
#autostart 20
#verbatim
20 PRINT 0\{=23760};"\a\u\\@\*\{16}\{2}\':`^"
10 \{raw} LOAD *"m";1;"a"
12000 REM out of order
#variables 61 00 00 07 00 00
