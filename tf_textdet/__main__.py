from tf_textdet.cli import main

if __name__ == "__main__":
    main()
