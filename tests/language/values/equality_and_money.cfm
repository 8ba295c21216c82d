<cfinclude template="../show.cfm"><cfscript>
show([objectEquals([1, { a: 2 }], [1, { a: 2 }]), objectEquals([1], [2]), { a: 1 }.equals({ a: 1 })]);
show([lsCurrencyFormat(-1234.567), lsCurrencyFormat(1234.5, "international"), lsCurrencyFormat(5, "none")]);
</cfscript>
