<cfscript>
include "../show.cfm";

show(rand()<1);
show(rand("SHA1PRNG")>=0);
showErrorType(() => rand("x"));
show(randRange(3, 3));
show(listFind("1,2,3", randRange(3, 1))>0);
show(randRange(1.2, 1.9));
show(randomize(42));
show(rand());
show(randRange(1, 1000));
show(randomize(42) == randomize(42));
show(isValid("uuid", createUUID()));
show(createUUID() == createUUID());
show(reFind("^[0-9A-F-]{35}$", createUUID()));
show(reFind("^[0-9A-F-]{36}$", createGUID()));
show(len(createUniqueId()));
show(len(createULID()));
</cfscript>
