component extends="Field" accessors="true" {
	property name="highest" type="numeric";
	function init(required string name, numeric highest = 100) { setHighest(arguments.highest); return super.init(argumentCollection = arguments); }
	array function errors() { var e = super.errors(); if (!isNumeric(getValue()) || getValue() > getHighest()) e.append("#getName()# is out of range"); return e; }
	struct function attrs() { var a = super.attrs(); a.type = "number"; return a; }
}
