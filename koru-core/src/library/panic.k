// Ending a program with a message.

[diverges] pub tor die { msg: string }
[pure] proc die { koru::__private::trap(msg) }
