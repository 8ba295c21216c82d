component { function run(ms){ started=getTickCount(); sleep(ms); return getTickCount()-started; } }
