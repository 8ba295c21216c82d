component { function find(n){ user=application.site.users[n]; return user; } }
