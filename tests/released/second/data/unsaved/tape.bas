10 REM a tape
20 REM never saved
