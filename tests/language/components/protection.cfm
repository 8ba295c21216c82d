<cfinclude template="../show.cfm"><cfscript>
guarded = new Guarded();
showErrorType(() => { guarded.limit = 11; });
showErrorType(() => guarded.raise());
showErrorType(() => { duplicate(guarded)["limit"] = 11; });
guarded.other = 1;
show([guarded.limit, guarded.other, guarded.peek(), Guarded::open, guarded.open]);
showErrorType(() => Guarded::secret);
showErrorType(() => guarded.secret);
showErrorType(() => new Single());

copy = structCopy(guarded);
copy.other = 2;
show([isObject(copy), copy.peek(), guarded.other]);
show(serializeJSON([guarded]));
</cfscript>
