/*M!999999\- enable the sandbox mode */ 
INSERT INTO `articles` (`id`, `title`, `checksum`) VALUES (0,'it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','93b885adfe0da089cdf634904fd59f71');
INSERT INTO `articles` (`id`, `title`, `checksum`) VALUES (1,'it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','55a54008ad1ba589aa210d2629c1df41');
INSERT INTO `articles` (`id`, `title`, `checksum`) VALUES (2,'it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','9e688c58a5487b8eaf69c9e1005ad0bf');
INSERT INTO `members` (`bio`, `secret`, `id`, `login`) VALUES ('it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','$1$qVKSqFW8$.Nmy9ox1ih6C/mZfZypKa.',0,'ann');
INSERT INTO `members` (`bio`, `secret`, `id`, `login`) VALUES ('it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','$1$/UGgqu7q$d.qK41TFBiLJYa8uuILSc.',1,'o\'brien');
INSERT INTO `members` (`bio`, `secret`, `id`, `login`) VALUES ('it\'s a  back; slash\n	tab, (paren) -- no comment /* */ $$ \"q\"','$1$zuRBUbb4$F2MWKSQp7.BMaSzchJOtu0',2,'zora');
