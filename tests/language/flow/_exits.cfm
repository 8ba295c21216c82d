before<cfexit>after
