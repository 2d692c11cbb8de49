#program tetris
#autostart 10
10 REM Modern Tetris, from spectris
20 BORDER 0: PAPER 0: INK 7: CLEAR 32767
30 LOAD ""CODE
40 RANDOMIZE USR 32768
