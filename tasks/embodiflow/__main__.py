from embodiflow.cli import main

main()
