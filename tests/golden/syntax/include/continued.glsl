// The last line of this file is continued. \
