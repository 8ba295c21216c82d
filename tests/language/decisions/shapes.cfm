<cfinclude template="../show.cfm"><cfscript>
grid = arrayNew(2);
show([isArray(grid, 2), isArray(grid, 1), isArray([[1]], 2), grid.getDimension(), getMetadata(grid).dimensions]);
show([isNotMap({}), isNotMap([]), isNumericDate(1000000000), arrayNew(1, false)]);
show([objectEquals(["a"], ["A"]), objectEquals(["a"], ["A"], true)]);
show({a: 1}.delete("b"));
showError(() => { return {a: 1}.delete("b", true); });
show([[1].append({"1": 2}, true), [1].append({}, true), new StringBuilder("a").toString()]);
show([isXml(1), isXml("a"), isXmlDoc({}), isXmlElem("<a/>"), isXmlNode([]), isXmlRoot(1), isXmlAttribute(1)]);
show([getMetadata([:]).ordered, arrayEvery([nullValue()], (it) => true), "abc".hasPrefix("A", true)]);
</cfscript>
