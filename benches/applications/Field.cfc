component accessors="true" {
	property name="name" type="string";
	property name="value" default="";
	property name="mandatory" type="boolean" default="false";
	function init(required string name, boolean mandatory = false) { variables.name = arguments.name; setMandatory(arguments.mandatory); return this; }
	array function errors() { return getMandatory() && !len(getValue()) ? [getName() & " is required"] : []; }
	struct function attrs() { return {type: "text", css: "field"}; }
	string function render() { var a = attrs(); return '<input type="#a.type#" class="#a.css#" name="#getName()#" value="#getValue()#">'; }
}
