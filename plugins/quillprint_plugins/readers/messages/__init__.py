"""Mail and chats, which give a document for each message."""
