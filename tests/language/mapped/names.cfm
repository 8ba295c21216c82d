<cfinclude template="../show.cfm"><cfscript>
function take(shop.Cart cart) { return getMetadata(cart).name; }
cart = new shop.Cart();
show([take(cart), isInstanceOf(cart, "shop.Cart"), isInstanceOf(cart, "other.Cart")]);
show([isObject(createObject(getMetadata(cart).name)), isObject(new Till())]);
</cfscript>
