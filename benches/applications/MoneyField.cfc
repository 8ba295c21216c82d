component extends="NumberField" {
	struct function attrs() { var a = super.attrs(); a.css = listAppend(a.css, "money", " "); return a; }
	string function render() { return "<span>$</span>" & super.render(); }
}
