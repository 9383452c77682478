"""The journal, the uploader, and the service that the window and the command line call."""
