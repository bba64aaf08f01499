const ODD: &str = "\"\\*/\n\"";
const DEFINE: &str = "\"\\\" */";
const FILE: &str = "\"a\" \\ */\ncargo::error=b.frag";
