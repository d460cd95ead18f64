from registry.site.main import main

main()
