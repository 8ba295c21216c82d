component {
	this.name = "tenant_header";

	function onRequestStart(page) {
		var headers = getHttpRequestData().headers;
		application.tenant = headers["X-Tenant"] ?: "public";
		return true;
	}
}
